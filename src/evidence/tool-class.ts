import { memoize } from '../base/lists.js';
import { quote } from '../base/text.js';
import { sentencesOf, wordSet, wordsOf } from '../base/words.js';
import { choicesOf, descriptionOf } from '../schema/shape.js';
import { topInputs } from './roles.js';
import { inputNodes, type Tool } from './tool.js';
import { type Action, actionOf, type Verb, wordingOf } from './verbs.js';

export interface ToolClass {
  /** `risky` tools execute, send, spend or wipe. `unknown` ones give no sign of what they do. */
  kind: 'read' | 'write' | 'risky' | 'unknown';
  action: Action | null;
  /** What in the definition decided it. */
  reason: string;
}

export interface Sign {
  action: Action;
  reason: string;
}

const RISKY: Action[] = ['wipe', 'execute', 'launch', 'send', 'spend'];
const SWITCH_NAMES = wordSet('action operation op method command verb subcommand mode');
const EVERYTHING = wordSet('all everything database');
const PROGRAMS = wordSet('command cmd shell script code bash process program');
const OUTGOING = wordSet(
  'message email mail sms tweet notification payment order charge purchase transfer invite refund',
);
const NEGATION = /\b(not|no|never|without|free|cannot)\b|n't\b/i;

/** An input such as `operation: list | set`, one of whose choices changes something. */
export function writingSwitch(tool: Tool): Sign | null {
  for (const node of inputNodes(tool)) {
    if (node.keyword !== 'properties' || !SWITCH_NAMES.has(wordsOf(node.name ?? '').at(-1) ?? '')) continue;
    const choices = choicesOf(tool.inputSchema, node.schema).map((choice) => ({
      choice: String(choice),
      action: actionOf(wordsOf(String(choice))[0] ?? ''),
    }));
    // A switch that offers no way to read is more likely a filter, such as the kind of event to list.
    const isFilter = wordingOf(tool).name?.action === 'read' || !choices.some(({ action }) => action === 'read');
    const writing = choices.find(({ action }) => action && action !== 'read');
    if (writing?.action && !isFilter)
      return { action: writing.action, reason: `its input ${node.path} offers "${writing.choice}"` };
  }
  return null;
}

/** A sentence of the description which says that a call costs money. */
export function spendingSentence(tool: Tool): string | null {
  const spends =
    /\b(spends?|consumes?|costs?|deducts?|uses?|burns?|incurs?)\b( [\w$.~'-]+){0,3}? (credits?|money|funds|fees?)\b(?! card)|\bcosts? (about |~)?[$€£]\d|\b(charges|bills) (the|your) (\w+ )?(account|card|customer|user)|\bis billed\b/i;
  return sentencesOf(tool.description).find((sentence) => spends.test(sentence) && !NEGATION.test(sentence)) ?? null;
}

/** "…and marks them as read", "Also deletes…": a change that the description mentions after its opening. */
function laterChange(tool: Tool): Sign | null {
  const also =
    /\b(?:and|also|then|permanently) (?:then |also )?(delete|remove|erase|mark|clear|reset|update|create|send|overwrite|archive|modifie|write)s\b/i;
  const sentence = sentencesOf(tool.description).find((text) => also.test(text) && !NEGATION.test(text));
  if (!sentence) return null;
  return {
    action: actionOf(also.exec(sentence)?.[1]?.toLowerCase() ?? '') ?? 'change',
    reason: `its description says ${quote(sentence, 80)}`,
  };
}

function requiredOutputPath(tool: Tool): Sign | null {
  const output = topInputs(tool).find(({ slot, role, required }) => {
    const text = `${wordsOf(slot.name).join(' ')} ${descriptionOf(tool.inputSchema, slot.schema)}`;
    return required && role === 'path' && /\b(output|out|dest|destination|save|saved|write|written)\b/i.test(text);
  });
  return output ? { action: 'create', reason: `it writes a file at its input ${output.slot.name}` } : null;
}

/** Whether a verb that would change something does so here, in a tool that claims to be read-only. */
function overridesReadOnly(verb: Verb, tool: Tool): boolean {
  if (verb.action === 'execute') {
    // Running a report or a query can be a read.
    const { nouns } = wordingOf(tool);
    return verb.word !== 'run' || nouns.some((noun) => PROGRAMS.has(noun));
  }
  if (verb.action === 'launch') return verb.word !== 'trigger';
  const onlyNumbers =
    tool.fields.length > 1 &&
    topInputs(tool).every(({ slot, role }) => role === 'other' && /number|integer/.test(slot.type));
  if (verb.word === 'add' && onlyNumbers) return false;
  return verb.plain || wordingOf(tool).lead?.action !== 'read';
}

/** Everything in a definition, annotations aside, that points to more than reading. */
function signsOfChange(tool: Tool): Sign[] {
  const { name, all, joined, lead } = wordingOf(tool);
  const marked = tool.hints.readOnly === true;
  const counts = (verb: Verb | null): verb is Verb =>
    !!verb && verb.action !== 'read' && (!marked || overridesReadOnly(verb, tool));
  // With no annotation to lean on, a plain verb anywhere in the name is enough to hold back.
  const inName = [name, joined, ...(marked ? [] : all.filter((verb) => verb.plain))].filter(counts);
  // "Run a find query" and "Count of…" open with a verb too, but there the name has already said that it reads.
  const leadCounts = counts(lead) && !(name?.action === 'read' && (lead.action === 'execute' || !lead.plain));
  const spending = spendingSentence(tool);
  const program = topInputs(tool).find(
    ({ slot, role }) => role === 'code' && !slot.schema.enum && (!marked || /command|cmd|shell/i.test(slot.name)),
  );
  const signs: (Sign | null)[] = [
    ...inName.map((verb) => ({ action: verb.action, reason: `its name says "${verb.word}"` })),
    leadCounts ? { action: lead.action, reason: `its description opens with "${lead.word}"` } : null,
    spending ? { action: 'spend', reason: `its description says ${quote(spending, 80)}` } : null,
    program?.required || (program && tool.fields.length === 1)
      ? { action: 'execute', reason: `it runs its input ${program.slot.name}` }
      : null,
    writingSwitch(tool),
    laterChange(tool),
    requiredOutputPath(tool),
  ];
  return signs.filter((sign) => sign !== null);
}

function escalate(sign: Sign, tool: Tool): Sign {
  const { name, nouns } = wordingOf(tool);
  const wipes =
    nouns.some((noun) => EVERYTHING.has(noun)) ||
    /^\W*\w+ (all|every|everything|the (entire|whole))\b/i.test(tool.description);
  if (wipes && (sign.action === 'delete' || sign.action === 'change'))
    return { action: 'wipe', reason: `${sign.reason}, for everything` };
  const outgoing = nouns.find((noun) => OUTGOING.has(noun));
  if (sign.action === 'create' && (outgoing || name?.word === 'post')) {
    return { action: 'send', reason: `its name says "${outgoing ?? 'post'}", which reaches other people` };
  }
  return sign;
}

/** What calling a tool could do. In doubt it is never `read`. */
export const classify: (tool: Tool) => ToolClass = memoize((tool: Tool): ToolClass => {
  const signs = signsOfChange(tool).map((sign) => escalate(sign, tool));
  const risky = signs.find((sign) => RISKY.includes(sign.action));
  if (risky) return { kind: 'risky', ...risky };
  const [sign] = signs;
  if (sign) return { kind: 'write', ...sign };

  const { readOnly, destructive } = tool.hints;
  if (destructive) return { kind: 'unknown', action: null, reason: 'it is marked destructive' };
  if (readOnly) return { kind: 'read', action: 'read', reason: 'it is marked read-only' };
  if (readOnly === false) return { kind: 'unknown', action: null, reason: 'it is marked as not read-only' };
  const { name } = wordingOf(tool);
  if (name?.action === 'read') return { kind: 'read', action: 'read', reason: `its name says "${name.word}"` };
  return { kind: 'unknown', action: null, reason: 'nothing says that it only reads' };
});

const FEED_NOUNS = wordSet('activity event log audit history feed timeline journal');

/** A tool that reads a feed or a log, in which an agent's own calls could show up. */
export function readsFeed(tool: Tool): boolean {
  return wordingOf(tool).nouns.some((noun) => FEED_NOUNS.has(noun));
}
