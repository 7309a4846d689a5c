import type { Tool } from '../../../mcp/protocol/tool.js';
import type { Call, Evidence, ProtocolEvidence } from '../../evidence/types.js';
import { type JudgedCall, judgeCalls } from '../../infer/verdicts/index.js';
import type { Fault } from '../../infer/verdicts/types.js';
import type { Settings } from './settings.js';

/** `error`: breaks a client or misleads an agent, with proof. `warning`: breaks some clients, or wastes context. `note`: advice. */
export type Severity = 'error' | 'warning' | 'note';

export interface Context extends Settings {
  evidence: Evidence;
  tools: Tool[];
}

/** One place where a rule found its fault. */
export interface Hit {
  /** `null` for the server as a whole. */
  tool: string | null;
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
  clients?: string[];
  /** Hits of one rule become one finding, unless their causes differ. */
  cause?: string;
  /** The share of a quality check that the tool earns all the same. */
  credit?: number;
  /** How bad it is, in the rule's own unit. The largest leads its finding. */
  size?: number;
  /** No fault, but a place that could not be checked. `evidence` says why. */
  unchecked?: true;
  /** The hit of another rule that explains this one. */
  because?: { rule: string; tool: string | null };
}

export interface Rule {
  /** Stable: users keep it in their ignore files. */
  id: string;
  /** A hit may name another. */
  severity: Severity;
  /** What is wrong, and when it is reported. This is the rule's entry in the reference. */
  summary: string;
  fix: string;
  /** The apps and APIs that the fault hits. */
  clients?: string[];
  /** Evidence that is gathered only on request. */
  needs?: 'probes' | 'apps';
  check(context: Context): Hit[];
  /** The message for hits in several tools, when they have more to say together. */
  summarize?(hits: Hit[], context: Context): string;
}

export type ToolHit = Omit<Hit, 'tool'>;
type Found<T> = T | T[] | null;

const asList = <T>(found: Found<T>): T[] => (found === null ? [] : Array.isArray(found) ? found : [found]);

export function eachTool(check: (tool: Tool, context: Context) => Found<ToolHit>): Rule['check'] {
  return (context) =>
    context.tools.flatMap((tool) => asList(check(tool, context)).map((hit) => ({ ...hit, tool: tool.name })));
}

export function wholeServer(check: (context: Context) => Found<ToolHit>): Rule['check'] {
  return (context) => asList(check(context)).map((hit) => ({ ...hit, tool: null }));
}

/** For what only a live server shows. */
export function liveServer(check: (protocol: ProtocolEvidence, context: Context) => Found<ToolHit>): Rule['check'] {
  return wholeServer((context) => (context.evidence.protocol ? check(context.evidence.protocol, context) : null));
}

export function eachCall(check: (judged: JudgedCall, context: Context) => Found<ToolHit>): Rule['check'] {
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
