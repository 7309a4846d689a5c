import { createHash } from 'node:crypto';
import { messageOf } from '../../base/errors.js';
import { groupBy, unique, uniqueBy } from '../../base/lists.js';
import { plural } from '../../base/text.js';
import type { Hit, Rule, RuleContext, Severity } from './core/rule.js';
import { SEVERITIES } from './core/rule.js';

/** A hit with its rule, and the key that dismisses it. */
export interface Occurrence extends Hit {
  rule: Rule;
  severity: Severity;
  key: string;
}

/** The occurrences that one cause explains, worst first. */
export interface Cause {
  key: string;
  occurrences: [Occurrence, ...Occurrence[]];
}

export interface RuleLevel {
  rule: string;
  level: Severity | 'off';
}

export interface Judgement {
  causes: Cause[];
  ignored: Cause[];
  /** For the key of each dismissed occurrence, the ignored key that covers it. */
  reasons: Map<string, string>;
  /** Rules that threw or met a limit. They count neither for nor against the server. */
  unchecked: { rule: string; reason: string }[];
  /** Every rule, and whether it was run. One that is off, or lacks its evidence, is not. */
  rules: { rule: Rule; ran: boolean }[];
}

/** Up to this many tools are spelled out in a key. */
const MAX_NAMED_TOOLS = 3;

const encodeName = (name: string): string =>
  name.replace(/[^\w.-]/gu, (character) => Buffer.from(character).toString('hex').replace(/../g, '%$&'));

/** `rule` for the server, `rule:a,b` for a few tools, and `rule:@hash` for exactly this set of many. */
export function findingKey(rule: string, tools: string[]): string {
  if (tools.length === 0) return rule;
  const names = tools.map(encodeName).sort().join(',');
  return `${rule}:${tools.length <= MAX_NAMED_TOOLS ? names : `@${createHash('sha256').update(names).digest('hex').slice(0, 8)}`}`;
}

/** Spells out every tool, so that it holds whichever of them are hidden or fixed later. */
export const lastingKey = (rule: string, tools: string[]): string =>
  tools.length === 0 ? rule : `${rule}:${tools.map(encodeName).sort().join(',')}`;

export const toolsIn = ({ occurrences }: Pick<Cause, 'occurrences'>): string[] =>
  unique(occurrences.flatMap(({ tool }) => tool ?? []));

const worstFirst = (a: Occurrence, b: Occurrence): number =>
  SEVERITIES.indexOf(a.severity) - SEVERITIES.indexOf(b.severity) ||
  Number((b.size ?? 0) > (a.size ?? 0)) - Number((b.size ?? 0) < (a.size ?? 0));

function toCauses(occurrences: Occurrence[]): Cause[] {
  // A tool's worst occurrence decides where all of its occurrences go, so that no two findings share a key.
  const perKey = [...groupBy(occurrences.toSorted(worstFirst), ({ key }) => key).values()];
  const groups = groupBy(perKey, ([{ rule, severity, cause, tool }]) =>
    JSON.stringify([rule.id, severity, cause, tool === null]),
  );
  return [...groups.values()].map((group) => {
    const all = group.flat() as Cause['occurrences'];
    return { key: findingKey(all[0].rule.id, toolsIn({ occurrences: all })), occurrences: all };
  });
}

/** The keys of single occurrences that an ignored key stands for. */
function expandKey(key: string, causes: Cause[]): string[] {
  const [rule, tools] = key.split(':');
  const covers = (cause: Cause): boolean =>
    cause.key === key || (tools === '*' && cause.occurrences[0].rule.id === rule);
  const named = tools === undefined ? [key] : tools.split(',').map((tool) => `${rule}:${tool}`);
  return [
    ...named,
    ...causes.filter(covers).flatMap(({ occurrences }) => occurrences.map((occurrence) => occurrence.key)),
  ];
}

function flawOf(hit: Hit | null, rule: Rule, { evidence }: RuleContext): string | null {
  if (typeof hit?.message !== 'string') return 'has no message, or is a promise';
  if (typeof hit.evidence !== 'string') return 'has no evidence';
  if (hit.tool !== null && typeof hit.tool !== 'string') return 'has no tool, which is a name or null';
  if (!SEVERITIES.includes(hit.severity ?? rule.severity)) return 'has an unknown severity';
  return (hit.calls ?? []).every((call) => evidence.calls?.includes(call)) ? null : 'names a call that was not made';
}

/** A team's rule may be plain JavaScript, and a slip in it must spoil only its own result. */
function hitsOf(rule: Rule, context: RuleContext): Hit[] {
  const hits = rule.check({ ...context, tools: [...context.tools], budgets: { ...context.budgets } });
  if (!Array.isArray(hits)) throw new Error('its check must return a list of hits, and cannot be async');
  const flaw = hits.map((hit) => flawOf(hit, rule, context)).find(Boolean);
  if (flaw) throw new Error(`one of its hits ${flaw}`);
  return hits;
}

export function runRules(
  context: RuleContext,
  ignoredKeys: string[],
  all: Rule[],
  ruleLevels: RuleLevel[] = [],
): Judgement {
  const unchecked: Judgement['unchecked'] = [];
  const levels = new Map(ruleLevels.map(({ rule, level }) => [rule, level]));
  const rules = all.map((rule) => ({
    rule,
    ran: levels.get(rule.id) !== 'off' && context.evidence[rule.needs] !== null,
  }));
  const occurrences = rules.flatMap(({ rule, ran }): Occurrence[] => {
    const level = levels.get(rule.id);
    if (!ran || level === 'off') return [];
    try {
      const hits = hitsOf(rule, context);
      const [gap, ...gaps] = uniqueBy(
        hits.filter((hit) => hit.unchecked),
        ({ tool }) => tool,
      );
      const likewise = gaps.length > 0 ? `. Likewise ${plural(gaps.length, 'more tool')}` : '';
      if (gap) unchecked.push({ rule: rule.id, reason: `${gap.tool} ${gap.message}, as ${gap.evidence}${likewise}` });
      return hits
        .filter((hit) => !hit.unchecked)
        .map((hit) => ({
          ...hit,
          rule,
          severity: level ?? hit.severity ?? rule.severity,
          key: findingKey(rule.id, hit.tool === null ? [] : [hit.tool]),
        }));
    } catch (error) {
      unchecked.push({ rule: rule.id, reason: messageOf(error) });
      return [];
    }
  });
  const covered = (causes: Cause[]): [string, string][] =>
    ignoredKeys.flatMap((key) => expandKey(key, causes).map((one): [string, string] => [one, key]));
  const singly = new Map(covered(toCauses(occurrences)));
  // A key that was printed after some tools had been ignored stands for the rest of them.
  const dismissed = new Map([...singly, ...covered(toCauses(occurrences.filter(({ key }) => !singly.has(key))))]);
  return {
    causes: toCauses(occurrences.filter(({ key }) => !dismissed.has(key))),
    ignored: toCauses(occurrences.filter(({ key }) => dismissed.has(key))),
    reasons: dismissed,
    unchecked,
    rules,
  };
}

export function messageOfCause({ occurrences }: Cause, context: RuleContext): string {
  const [first] = occurrences;
  const perTool = uniqueBy(occurrences, ({ tool }) => tool);
  if (perTool.length > 1 && first.rule.summarize) return first.rule.summarize(perTool, context);
  const message = first.tool === null ? first.message : `${first.tool} ${first.message}`;
  const others =
    unique(occurrences.flatMap(({ tool, subject }) => (tool === null && subject ? subject.name : []))).length - 1;
  if (first.subject && others > 0) return `${message} Likewise ${plural(others, `more ${first.subject.kind}`)}.`;
  return perTool.length > 1 ? `${message} Likewise ${plural(perTool.length - 1, 'more tool')}.` : message;
}

/** Whether a rule's ID is in a table of built-in ones. */
export const isAmong = (ids: readonly string[], id: string): boolean => ids.includes(id);
