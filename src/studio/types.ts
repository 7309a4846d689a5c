// What the studio's server and its page say to each other.

import type { JsonObject } from '../base/json.js';
import type { Stretch } from '../base/text-overlap.js';
import type { Count } from '../eval/stats/statistics.js';
import type { RunSummary } from '../eval/stats/types.js';
import type { Outcome, TranscriptEvent } from '../eval/store/attempt.js';
import type { StoredRun } from '../eval/store/types.js';
import type { Fate } from '../grade/evidence/app-views.js';
import type { CheckRecord, TestResult } from '../grade/evidence/types.js';
import type { Rule } from '../grade/rules/core/rule.js';
import type { Finding, Place, Report, ToolReport } from '../grade/score/types.js';
import type { Stale } from '../mcp/overlay/types.js';
import type { ScoreSummary, Suggestion } from '../overrides/workbench.js';
import type { Scorecard } from '../project/metrics.js';
import type { TrendPoint } from '../project/result-types.js';

export interface Fixable
  extends Pick<Finding, 'key' | 'severity' | 'message' | 'fix' | 'evidence' | 'tools' | 'rule' | 'source'> {
  /** What it says of each of its tools. */
  places: Pick<Place, 'key' | 'tool' | 'message' | 'evidence' | 'source'>[];
  suggestion: Pick<Suggestion, 'does' | 'questions' | 'after'> | null;
}

export interface ToolRow {
  /** The server's own, or a chained tool's. */
  name: string;
  servedAs: string;
  state: 'original' | 'edited' | 'hidden' | 'chained' | 'dropped';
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
  /** Why it has fewer attempts than were planned, in words. `null` for a whole run. */
  unfinished: string | null;
}

export interface Overview {
  card: Scorecard;
  /** What the grade is made of. */
  basis: (Pick<Report, 'parts' | 'cap'> & { weights: Record<keyof Report['parts'], number> }) | null;
  /** How a command names the server of the last result. It is empty for that of the config. */
  target: string | null;
  /** The command that would grade the server again. */
  regrade: { command: string; callsTools: boolean; couldWrite: boolean } | null;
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
  /** Every entry of the ignore file. `message` is `null` for one that dismisses nothing now. */
  ignored: { key: string; message: string | null; reason: string }[];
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
  /** The same for the server's own definition. `null` for a chained tool, and for one that the server has dropped. */
  original: ToolForm | null;
  /** Why its override is not applied. */
  stale: string | null;
  /** What a chained tool calls. */
  steps: string[] | null;
}

export interface AppsView {
  rows: { text: string; tone: string }[][];
  searchRows: AppsView['rows'];
  /** Why a job's tool is not the first that a search finds. */
  searches: string[];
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
  /** `loss` says in words what the model did not get. */
  calls: { arguments: string; fate: Fate | null; loss: string | null; sent: Stretch[]; got: string }[];
}

export interface RunView {
  summary: RunSummary;
  /** Those that were named when it was started. */
  harness: string;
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

export interface CallRow {
  /** Its position in the evidence. */
  at: number;
  tool: string;
  /** Why it was made. */
  purpose: string;
  arguments: string;
  /** `null` for a call that is only compared with others. */
  verdict: 'pass' | 'fail' | 'inconclusive' | null;
  milliseconds: number;
}

export interface CallsView {
  at: string;
  calls: CallRow[];
  /** Resources, templates and prompts, each with what its checks saw. */
  features: { kind: string; name: string; checks: Pick<CheckRecord, 'verdict' | 'message'>[] }[];
  serverChecks: Pick<CheckRecord, 'check' | 'verdict' | 'message'>[];
}

export interface Answered {
  ok: boolean;
  milliseconds: number;
  tokens: number;
  text: string;
  structured: string | null;
}

export interface CallView extends Omit<CallRow, 'milliseconds'>, Answered {
  /** Why it got that verdict. */
  because: string | null;
  /** What it ought to have got, if it failed. */
  owed: 'error' | 'success' | null;
  sources: { path: string; source: string }[];
}

export type SentAgain = Answered & Pick<CallView, 'owed'>;

export interface RuleView extends Pick<Rule, 'id' | 'severity' | 'summary' | 'fix'> {
  example: { bad: string; good: string } | null;
}

/** The views that can be asked for. A saved page holds their answers, by `addressOf`. */
export interface Views {
  overview(): Overview;
  tool(name: string): ToolPageData;
  calls(): CallsView | null;
  call(at: number): CallView;
  rule(id: string): RuleView;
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
  /** The IDs of the jobs to run. By default all. */
  jobs?: string[];
}

export interface Actions {
  preview(name: string, form: ToolForm): Appraisal;
  /** With `base`, the form that the edit started from, what has changed elsewhere since then is kept. */
  save(name: string, form: ToolForm | null, base?: ToolForm): null;
  /** Settles an override that the server has changed under. `null` stands for the instructions. */
  resolve(name: string | null, choice: 'keep' | 'remove'): null;
  discard(): null;
  accept(key: string, answers: string[]): null;
  /** With `tools`, the rule of that key is ignored for those alone. */
  ignore(key: string, reason: string, tools?: string[]): null;
  restore(key: string): null;
  checkPublish(): {
    changes: { tool: string | null; breaking: boolean; message: string }[];
    doubt: string | null;
    digest: string;
  };
  publish(digest: string): null;
  rollBack(version?: number): null;
  regrade(command: string): null;
  /** A call that may do more than read is sent only with `isConfirmed`. Otherwise the answer says why it may. */
  send(tool: string, args: string, isConfirmed: boolean): SentAgain | { doubt: string };
  /** Saves a call of `test`, or else the last that was sent, and answers with the file. */
  saveTest(name: string, at: number | null): string;
  jobs(): { id: string; title: string }[];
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
