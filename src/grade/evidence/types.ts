import type { JsonObject } from '../../base/json.js';
import type { InputRole } from '../../mcp/effects/roles.js';
import type { AppliedOverrides } from '../../mcp/overlay/types.js';
import type { Listing, Reply } from '../../mcp/protocol/types.js';
import type { AppView } from './app-views.js';

/** All that was sent to a server and received from it, with secrets masked. Judging needs nothing else. */
export interface Evidence {
  format: 1;
  kind: 'evidence';
  source: Source;
  listing: Listing;
  /** `null` when the listing came from a file. */
  protocol: ProtocolEvidence | null;
  /** `null` when no tool was to be called, as in `lint`. */
  calls: Call[] | null;
  skipped: (SkippedTool & { held?: boolean })[];
  /** What the user asked of the run. Absent when no tool was to be called, and in the evidence of release 0.1. */
  options?: RecordedOptions;
  /** The text that marks every record that this run wrote. `null` when it wrote nothing. */
  marker: string | null;
  /** `null` when probes were not asked for. */
  probes: ProbeRecord[] | null;
  /** Records that the probes wrote and could not delete. */
  leftBehind: LeftBehind[];
  /** `null` when no app was to be run. */
  apps: AppView[] | null;
  /** `null` when the listing is the server's own. */
  overrides: AppliedOverrides | null;
}

/** The permissions and values of a run, from which a command that does just the same can be printed. */
export interface RecordedOptions {
  /** By `name` or `tool.name`. */
  args: JsonObject;
  argsFile?: string;
  allowWrites: boolean;
  allow: string[];
  skip: string[];
  probes: boolean;
  seed: number | null;
  timeout: number | null;
}

export const PROBE_NAMES = [
  'bound',
  'paging',
  'filter',
  'read-only',
  'round-trip',
  'overwrite',
  'update',
  'delete',
  'idempotence',
  'parallel-writes',
] as const;
export type ProbeName = (typeof PROBE_NAMES)[number];

/** What a probe saw. Each of its calls depends on the one before, so its verdict is reached while gathering. */
export interface ProbeRecord {
  probe: ProbeName;
  tool: string;
  verdict: 'pass' | 'fail' | 'unknown';
  confidence: 'high' | 'medium' | 'low';
  message: string;
  /** The rule that reports a failure. */
  rule: string | null;
  /** What would settle an unknown. */
  settle: string | null;
  /** Positions in `calls`. */
  calls: number[];
}

export interface LeftBehind {
  /** The tool that wrote it. */
  tool: string;
  key: string;
}

export interface Source {
  transport: 'stdio' | 'http' | 'sse' | 'file';
  /** The command-line words that reach the same target again. */
  words: string[];
  /** The name that the user's app config gives the server. */
  alias: string | null;
}

export interface ProtocolEvidence {
  /** What came of opening with `server/discover`. */
  discover: 'answered' | 'refused' | 'silent' | 'exited' | 'not-asked';
  pages: number;
  /** A cursor that came back after it had been followed. */
  repeatedCursor: string | null;
  /** The tool names of each further `tools/list`, in order. */
  relistings: string[][];
  /** The first lines on stdout that were not MCP messages. */
  strayOutput: string[];
  /** Replies that broke JSON-RPC or the result's required shape. */
  malformed: { method: string; fault: string }[];
  /** Times when the server died or jammed between calls. */
  breakdowns: Breakdown[];
  /** Whether the process ended once its stdin closed. `null` when there is no process to watch. */
  exitedOnClose: boolean | null;
}

export interface Breakdown {
  /** The tool that it had last answered for. */
  after: string;
  reply: Reply;
}

export const CALL_PURPOSES = [
  /** `{}`, apart from any input that sets a wait. */
  'default',
  'typical',
  /** A call that passed, with one input changed to another valid value. */
  'edge',
  /** A call that was refused, with one optional input added. */
  'with-optional',
  'missing-input',
  'wrong-type',
  'outside-enum',
  'unknown-id',
  'unknown-tool',
  /** A feed or log, read again after all other calls. */
  'feed',
  /** A step of a probe, or a check that a record is still ours. It has no verdict of its own. */
  'probe',
  /** A call that passed, with nonsense in place of its text, to tell a real answer from a stock one. It has no verdict. */
  'control',
] as const;
export type CallPurpose = (typeof CALL_PURPOSES)[number];

export const ORIGINS = [
  /** `--arg tool.name=…` */
  'given',
  /** `--arg name=…`, which may not suit every tool. */
  'shared',
  /** Returned by another tool as the ID of the very thing that this tool takes. */
  'listed',
  /** Returned by another tool as the ID of the record that the input names, such as an issue's for its comments. */
  'parent',
  /** Returned by another tool, and a plausible match. */
  'learned',
  /** Names a record that this run made. */
  'own',
  /** An `enum`, `const` or `default` of the schema, a boolean, or a short wait. */
  'schema',
  'invented',
  /** An object whose schema requires nothing, and for which we had nothing. */
  'empty',
] as const;
export type Origin = (typeof ORIGINS)[number];

/** Where one value in the arguments came from. */
export interface Input {
  path: string;
  origin: Origin;
  role: InputRole;
  /** The tool that returned it. */
  from?: string;
}

export interface Call {
  tool: string;
  purpose: CallPurpose;
  arguments: JsonObject;
  /** Whether the arguments fit the tool's input schema. */
  valid: boolean;
  inputs: Input[];
  /** The input that this call changed, added or left out. */
  varied: string | null;
  reply: Reply;
  milliseconds: number;
  /** Secrets that were masked in the reply. The user gave the server the `given` ones, and a `certain` one is beyond doubt. */
  leaks: { label: string; given: boolean; certain?: boolean }[];
  /** Whether its failure came again when it was repeated alone. `false` too for a lost reply that could not be repeated. */
  reproduced?: boolean;
  /** What the server asked of its client meanwhile and was refused, such as `elicitation/create`. */
  asked?: string;
}

export interface SkippedTool {
  tool: string;
  reason: string;
  /** The flag that would have it called. */
  flag: string | null;
}
