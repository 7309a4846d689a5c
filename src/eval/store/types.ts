import type { Json } from '../../base/json.js';
import type { Fate } from '../../grade/evidence/app-views.js';

/** `single` is a cell that is compared with none. */
export const CELL_ROLES = ['baseline', 'variant', 'single'] as const;
export type CellRole = (typeof CELL_ROLES)[number];

export interface Usage {
  /** Cached tokens included. */
  inputTokens: number;
  outputTokens: number;
  /** In US dollars. `null` for a model whose price is not known. */
  cost: number | null;
}

export interface ToolEvent {
  type: 'tool';
  toolCallId: string;
  /** `mcp__server__tool` on every harness, or the name of one of the app's own tools. */
  tool: string;
  input: Json;
  output: string;
  ok: boolean;
  durationMs: number | null;
  /** `null` for one of the app's own tools. */
  mcp: { server: string; tool: string } | null;
  /** The server, the app, or the proxy in one of these modes. */
  answeredBy: 'server' | 'app' | 'read-only' | 'dry' | 'mock';
  /** What the model got of the result. `null` when that was not seen, or a script chose what to print. */
  fate: Fate | null;
}

export type Happening =
  | ToolEvent
  | { type: 'user' | 'reply' | 'log'; text: string }
  | { type: 'model'; model: string; text: string; usage: Usage | null }
  | { type: 'egress'; host: string; refused: true }
  | { type: 'judge'; question: string; pass: boolean; reason: string }
  | { type: 'truth'; when: 'before' | 'after'; values: string[] }
  | { type: 'verdict'; outcome: Outcome; reason: string | null };

/** One line of a transcript. */
export type TranscriptEvent = { turn: number; ts: string; atMs: number } & Happening;

/** `setup`: the agent had no fair try. `moved`: the ground truth changed under it. Neither counts toward a rate. */
export const OUTCOMES = ['pass', 'fail', 'setup', 'moved'] as const;
export type Outcome = (typeof OUTCOMES)[number];

/** Each is `null` where it does not apply or was not seen. */
export interface Behaviour {
  discovered: boolean | null;
  rightFirstCall: boolean | null;
  /** The tools that were called twice with the same arguments. */
  repeatedTools: string[] | null;
  /** The tools with a result that the app refused, cut, spilled or emptied. */
  unusableResults: string[] | null;
  firstTool: string | null;
  refusedWrites: number;
  /** By the egress policy. */
  refusedHosts: string[];
}

/** One try of one eval in one cell. */
export interface Attempt {
  format: 1;
  id: string;
  eval: string;
  harness: string;
  environment: string;
  repeat: number;
  version: string | null;
  model: string | null;
  /** The runner's own verdict, which a review leaves as it is. */
  outcome: Outcome;
  reason: string | null;
  startedAt: string;
  milliseconds: number;
  behaviour: Behaviour;
  usage: Usage | null;
}

export interface Review {
  outcome: 'pass' | 'fail';
  reason: string;
  at: string;
}

export interface PlannedCell {
  harness: string;
  environment: string;
  role: CellRole;
  /** Whether a script does the jobs, and no model. */
  scripted: boolean;
  /** Of its servers. */
  modes: string[];
  sandbox: string | null;
}

export interface PlannedEval {
  /** Its file, groups and name. */
  id: string;
  title: string;
  runs: number;
  cells: PlannedCell[];
  gate: { group: string; passRate: number | null; minLift: number | null } | null;
}

/** What a run set out to do. */
export interface RunPlan {
  format: 1;
  kind: 'plan';
  /** The same for two runs of the same evals in the same cells. */
  hash: string;
  evals: PlannedEval[];
}

/** A plan, with what it would take. */
export interface Forecast extends RunPlan {
  attempts: number;
  /** A rough guess, for one attempt at a time. */
  seconds: number;
  concurrency: number;
  /** Each secret, and where its real value goes. */
  brokered: string[];
  warnings: string[];
}

/** A server as it was when a run began. */
export interface TestedServer {
  alias: string;
  /** The one that it gives itself. */
  name: string | null;
  /** A digest of the definitions and instructions that agents were served. */
  listing: string;
  /** A digest of the overrides that were applied, if any. */
  overrides: string | null;
}

export interface RunManifest extends Omit<RunPlan, 'kind'> {
  kind: 'run';
  startedAt: string;
  /** The shards that it holds. `null` for a whole run. */
  shards: { held: number[]; of: number } | null;
  failUnder: number | null;
  /** In US dollars. */
  maxCost: number | null;
  /** A digest of where its servers are, so that a resumed run cannot reach others. */
  targets: string;
  /** What chose the plan, so that a resumed run can choose it again. `null` for a merged run. */
  selection: Json;
  servers: TestedServer[];
}

export interface StoredRun {
  directory: string;
  manifest: RunManifest;
  /** In US dollars. `null` when no price was known. */
  spent: number | null;
  /** Each with its reviews, the latest last. */
  attempts: (Attempt & { reviews: Review[] })[];
}
