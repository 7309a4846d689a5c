// What the studio's server and its page say to each other.

import type { JsonObject } from '../base/json.js';
import type { Stretch } from '../base/text-overlap.js';
import type { Count } from '../eval/stats/statistics.js';
import type { RunSummary } from '../eval/stats/types.js';
import type { Outcome, TranscriptEvent } from '../eval/store/attempt.js';
import type { StoredRun } from '../eval/store/types.js';
import type { Fate } from '../grade/evidence/app-views.js';
import type { TestResult } from '../grade/evidence/types.js';
import type { Finding, ToolReport } from '../grade/score/types.js';
import type { Stale } from '../mcp/overlay/types.js';
import type { ScoreSummary, Suggestion } from '../overrides/workbench.js';
import type { Scorecard } from '../project/metrics.js';
import type { TrendPoint } from '../project/result-types.js';

export interface Fixable extends Pick<Finding, 'key' | 'severity' | 'message' | 'fix' | 'evidence' | 'tools'> {
  suggestion: Pick<Suggestion, 'does' | 'questions' | 'after'> | null;
}

export interface ToolRow {
  /** The server's own, or a chained tool's. */
  name: string;
  servedAs: string;
  state: 'original' | 'edited' | 'hidden' | 'chained';
  class: string | null;
  /** What the latest `test` showed of it. */
  outcome: Pick<ToolReport, 'state' | 'reason' | 'settle'> | null;
  quality: number | null;
  tokens: number | null;
  findings: number;
}

export interface RunRow extends Count {
  id: string;
  startedAt: string;
  harnesses: string[];
  marks: string[];
  edited: boolean;
}

export interface Overview {
  card: Scorecard;
  trend: TrendPoint[];
  /** By the definitions alone. `null` when no server has been seen. */
  draft: {
    original: ScoreSummary;
    current: ScoreSummary;
    unpublished: boolean;
    version: number | null;
    stale: Stale[];
  } | null;
  /** The user's own, from the latest `test`. */
  tests: TestResult[] | null;
  findings: Fixable[];
  ignored: { key: string; message: string; reason: string }[];
  tools: ToolRow[];
  runs: RunRow[];
  /** The id of the run that this studio has under way, or `true` until it has one. */
  running: string | boolean;
  /** Why the last run that it started did not go on. */
  runProblem: string | null;
}

export interface ToolForm {
  name: string;
  description: string;
  approval: string;
  hidden: boolean;
  /** As JSON, with the server's own names for inputs. */
  inputSchema: string;
  annotations: JsonObject;
  inputs: Record<string, string>;
}

export interface Appraisal {
  quality: number | null;
  tokens: number | null;
  checks: { title: string; score: number }[];
  /** Of the whole server. `null` while a large one is being edited. */
  server: ScoreSummary | null;
}

export interface ToolPageData extends Appraisal {
  form: ToolForm;
  /** What a chained tool calls. */
  steps: string[] | null;
}

export interface AppsView {
  rows: { text: string; tone: string }[][];
  problems: string[];
  /** Those that lost something come first. */
  tools: { name: string; hasLoss: boolean }[];
}

export interface AppColumn {
  title: string;
  seenAs: string | null;
  problem: boolean;
  description: Stretch[];
  schemaChanges: string[];
  calls: { arguments: string; fate: Fate | null; sent: Stretch[]; got: string }[];
}

export interface RunView {
  summary: RunSummary;
  notes: [label: string, text: string][];
  attempts: {
    id: string;
    eval: string;
    harness: string;
    environment: string;
    repeat: number;
    outcome: Outcome;
    reviewed: boolean;
  }[];
}

export interface AttemptView {
  attempt: StoredRun['attempts'][number];
  events: TranscriptEvent[];
}

/** The views that can be asked for. A saved page holds their answers, by `addressOf`. */
export interface Views {
  overview(): Overview;
  tool(name: string): ToolPageData;
  apps(): AppsView | null;
  shown(tool: string): AppColumn[];
  run(id: string): RunView;
  attempt(run: string, id: string): AttemptView;
}

export interface RunRequest {
  harness: string;
  runs: number | null;
  maxCost: number | null;
  draft: boolean;
}

export interface Actions {
  preview(name: string, form: ToolForm): Appraisal;
  save(name: string, form: ToolForm | null): null;
  accept(key: string, answers: string[]): null;
  ignore(key: string, reason: string): null;
  restore(key: string): null;
  checkPublish(): {
    changes: { tool: string | null; breaking: boolean; message: string }[];
    doubt: string | null;
    digest: string;
  };
  publish(digest: string): null;
  rollBack(): null;
  review(run: string, id: string, outcome: 'pass' | 'fail', reason: string): null;
  plan(request: RunRequest): string;
  start(request: RunRequest): null;
  cancel(): null;
}

export type Handlers<T> = {
  [Name in keyof T]: T[Name] extends (...args: infer Args) => infer Result
    ? (...args: Args) => Result | Promise<Result>
    : never;
};

export const addressOf = (name: string, args: unknown[]): string => JSON.stringify([name, ...args]);
