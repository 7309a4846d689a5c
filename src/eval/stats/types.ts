import type { CellRole, PlannedCell, PlannedEval, RunManifest, TestedServer } from '../store/types.js';
import type { Difference, Rate } from './statistics.js';

export interface CellIdentity {
  harness: string;
  environment: string;
}

/** Equal for the same cell, or for the same eval in it. */
export const cellKey = ({ harness, environment }: CellIdentity, evalId = ''): string =>
  JSON.stringify([harness, environment, evalId]);

export const HABITS = [
  'missed the server',
  'began with the wrong call',
  'got an unusable result',
  'repeated a call',
] as const;
export type Habit = (typeof HABITS)[number];
/** Those in which the intended tool is passed over. */
export const HABITS_OF_CHOICE: Habit[] = ['missed the server', 'began with the wrong call'];

export interface HabitCount {
  habit: Habit;
  failures: number;
  tools: string[];
  /** For a missed server or a wrong first call: each job, the tool that it should have begun with, and the one that it did. */
  passedOver?: { eval: string; tool: string; chosen: string | null }[];
}

/** Metrics 9 to 15. In a rate, `passed` counts the attempts in which the thing happened. */
export interface CellMetrics {
  /** For a model with no app. `apps` measures that of an app. */
  upFrontTokens?: number | null;
  discovery: Rate;
  rightFirstCall: Rate;
  unusableResults: Rate;
  repeatCalls: Rate;
  /** Input tokens, as a mean over the attempts. */
  tokensPerTask: number | null;
  /** In US dollars: the cost of all counted attempts, over those that passed. */
  costPerSuccess: number | null;
}

export interface CellSummary extends CellIdentity, Rate {
  role: CellRole;
  version: string | null;
  model: string | null;
  /** Of its servers. */
  modes: string[];
  /** These two count toward no rate. */
  setupFailures: number;
  moved: number;
  overturned: number;
  refusedWrites: number;
  refusedHosts: string[];
  /** Whether a script did the jobs, and no model. */
  scripted: boolean;
  metrics: CellMetrics;
  /** What the failed attempts did, the commonest first. */
  habits: HabitCount[];
}

export interface EvalSummary extends CellIdentity, Rate {
  id: string;
  title: string;
  /** `null` when no attempt counted. */
  verdict: 'pass' | 'flaky' | 'fail' | null;
  /** Why the first failure failed. */
  reason: string | null;
}

export interface Effect extends CellIdentity, Difference {
  /** The environment or the run that it is measured against. `null` when that was not run. */
  against: string | null;
}

/** What `eval` and `merge` print with `--json`. */
export interface RunSummary extends Pick<RunManifest, 'format' | 'startedAt' | 'shards' | 'maxCost'> {
  directory: string;
  planned: number;
  finished: number;
  /** In US dollars, with judges and dropped attempts. `null` when no price was known. */
  spent: number | null;
  /** The harnesses, and the judge, whose cost is not known and so is not in `spent`. */
  uncounted?: string[];
  servers: TestedServer[];
  cells: CellSummary[];
  evals: EvalSummary[];
  /** Each variant against its baseline. */
  effects: Effect[];
  /** Each cell against the same one of an earlier run. `null` when none was named. */
  since: Effect[] | null;
  setupFailures: { harness: string; reason: string; attempts: number }[];
  /** Each different one, since data may be left behind. */
  teardownFailures?: string[];
  /** Why the run misses its gates. */
  gateFailures: string[];
}

/** One eval in one cell, beside its baseline if it has one. */
export interface ResultRow {
  planned: PlannedEval;
  cell: PlannedCell;
  result: EvalSummary;
  baseline: EvalSummary | undefined;
}
