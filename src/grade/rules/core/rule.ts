import type { Tool } from '../../../mcp/protocol/tool.js';
import type { Call, Evidence, ProtocolEvidence, Subject } from '../../evidence/types.js';
import { type JudgedCall, judgeCalls } from '../../infer/verdicts/index.js';
import type { Fault } from '../../infer/verdicts/types.js';
import type { Settings } from './settings.js';

/** `error`: breaks a client or misleads an agent, with proof. `warning`: breaks some clients, or wastes context. `note`: advice. */
export type Severity = (typeof SEVERITIES)[number];
export const SEVERITIES = ['error', 'warning', 'note'] as const;

/** What a rule reads. */
export interface RuleContext extends Settings {
  evidence: Evidence;
  tools: Tool[];
}

/** One place where a rule found its fault. */
export interface Hit {
  /** `null` for the server as a whole. */
  tool: string | null;
  /** The resource or the prompt that it is about, where `tool` is `null`. */
  subject?: Subject;
  /** The tools that it lies between, where `tool` is `null`. */
  between?: string[];
  /** For a tool, the rest of a sentence that starts with its name. For the server, a whole sentence. */
  message: string;
  /** Where in the definition or the result. */
  path?: string;
  /** The text or value that shows it. */
  evidence: string;
  /** The calls that show it. */
  calls?: Call[];
  severity?: Severity;
  fix?: string;
  /** @internal Set when `fix` is made for what this tool has, so that no general example suits it. */
  fitsTool?: true;
  clients?: string[];
  /** Hits of one rule become one finding, unless their causes differ. */
  cause?: string;
  /** @internal The share of a quality check that the tool earns all the same. */
  credit?: number;
  /** How bad it is, in the rule's own unit. The largest leads its finding. */
  size?: number;
  /** @internal How many times its budget the size is, for a rule whose penalty grows with that. */
  overrun?: number;
  /** @internal No fault, but a place that could not be checked. `evidence` says why. */
  unchecked?: true;
  /** @internal The hit of another rule that explains this one. */
  because?: { rule: string; tool: string | null };
}

/** The listing is always there, the protocol needs a live server, calls need `test`, and the last two a flag. */
export const NEEDS = ['listing', 'protocol', 'calls', 'probes', 'apps'] as const;

/** `definitions` and `cost` lose a share for each rule. With `calls`, the calls that a hit names lose their credit. */
export const PARTS = ['definitions', 'cost', 'calls', 'effects', 'none'] as const;

export interface Rule<Id extends string = string> {
  /** Stable: users keep it in their ignore files. A team's own has a prefix, as in `acme/no-todo`. */
  id: Id;
  /** A hit may name another. */
  severity: Severity;
  /** What is wrong, and when it is reported. This is the rule's entry in the reference. */
  summary: string;
  fix: string;
  /** The apps and APIs that the fault hits. */
  clients?: string[];
  /** The evidence without which the rule is not run. It may read more where there is more. */
  needs: (typeof NEEDS)[number];
  /** The part of the score that its errors and warnings are charged to. */
  part: (typeof PARTS)[number];
  check(context: RuleContext): Hit[];
  /** The message for hits in several tools, when they have more to say together. */
  summarize?(hits: Hit[], context: RuleContext): string;
}

/** Gives a rule its types. */
export const defineRule = <const Id extends string>(rule: Rule<Id>): Rule<Id> => rule;

export type ToolHit = Omit<Hit, 'tool'>;
type OneOrMore<T> = T | T[] | null;

const asList = <T>(found: OneOrMore<T>): T[] => (Array.isArray(found) ? found : found ? [found] : []);

/** A check that looks at one tool at a time. */
export function eachTool(check: (tool: Tool, context: RuleContext) => OneOrMore<ToolHit>): Rule['check'] {
  return (context) =>
    context.tools.flatMap((tool) => asList(check(tool, context)).map((hit) => ({ ...hit, tool: tool.name })));
}

export function wholeServer(check: (context: RuleContext) => OneOrMore<ToolHit>): Rule['check'] {
  return (context) => asList(check(context)).map((hit) => ({ ...hit, tool: null }));
}

/** For what only a live server shows. */
export function liveServer(
  check: (protocol: ProtocolEvidence, context: RuleContext) => OneOrMore<ToolHit>,
): Rule['check'] {
  return wholeServer((context) => (context.evidence.protocol ? check(context.evidence.protocol, context) : null));
}

export function eachCall(check: (judged: JudgedCall, context: RuleContext) => OneOrMore<ToolHit>): Rule['check'] {
  return (context) =>
    judgeCalls(context.evidence).flatMap((judged) => {
      const { call } = judged;
      const tool = call.purpose === 'unknown-tool' ? null : call.tool;
      return asList(check(judged, context)).map((hit) => ({
        calls: [call],
        ...hit,
        tool,
        message: tool === null ? `Asked for a tool that does not exist, the server ${hit.message}` : hit.message,
      }));
    });
}

type FailedCall = JudgedCall & { verdict: { outcome: 'fail' } };

/** For a rule that reports the calls whose verdict is `fault`. */
export function eachFailure(fault: Fault, describe: (judged: FailedCall, input: string) => ToolHit): Rule['check'] {
  return eachCall((judged) => {
    const { verdict } = judged;
    return verdict.outcome === 'fail' && verdict.fault === fault
      ? describe({ ...judged, verdict }, verdict.input ?? '')
      : null;
  });
}
