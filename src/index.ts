export { type AppsOptions, apps, type InstalledApp, installApps } from './api/apps.js';
export { judge, type LintOptions, lint, type TestOptions, test } from './api/assess.js';
export { type CallToolOptions, callTool } from './api/call.js';
export { draftWords } from './api/draft-words.js';
export { planEvals, type RunOptions, runEvals } from './api/eval.js';
export { type FixOptions, fix, readChanges } from './api/fix.js';
export { buildImage, type Diagnosis, dockerfile, doctor } from './api/machine.js';
export { diff, pin } from './api/pin.js';
export { plan } from './api/plan.js';
export { checkPublish, type PublishCheck, publish, rollBack } from './api/publish.js';
export { type MergeOptions, mergeRuns, reviewAttempt, reviewQueue } from './api/runs.js';
export { type ScorecardOptions, scorecard } from './api/scorecard.js';
export { type ServeOptions, type Serving, serve } from './api/serve.js';
export { type SuggestOptions, suggestJobs } from './api/suggest.js';
export type { FixReport, Standing, Suggestion, Workbench } from './api/workbench.js';
export {
  defineEnvironment,
  type EgressPolicy,
  type Environment,
  type EnvironmentSpec,
  extendEnvironment,
  file,
  type McpServer,
  type Mock,
  type Mode,
  mcp,
  type Secret,
  secret,
} from './authoring/environment.js';
export { type EvalContext, type EvalOptions, evaluate, group, type Turn } from './authoring/evals.js';
export { type Expect, expect, type Matchers } from './authoring/expect.js';
export { AppError, AssayError, ServerError, UsageError } from './base/errors.js';
export type { Json, JsonObject } from './base/json.js';
export { readArgsFile } from './config/args-file.js';
export { ignore, readIgnores, restore } from './config/ignores.js';
export { type LoadedConfig, loadConfig, targetOfConfig } from './config/load.js';
export { loadOverrides } from './config/overrides-file.js';
export { type Config, type ConfigTarget, defineConfig } from './config/types.js';
export type { RunEvent } from './eval/runner.js';
export type { AppResult, ResultFate, ToolFate } from './evidence/app-results.js';
export type { AppName, AppView, Exposure, Fate } from './evidence/app-types.js';
export type { Chain, ChosenOverrides, Edits, Overrides, Stale, ToolEdit } from './evidence/override-types.js';
export type {
  Attempt,
  Forecast,
  Review,
  RunManifest,
  StoredRun,
  ToolEvent,
  TranscriptEvent,
  Usage,
} from './evidence/run-types.js';
export { loadEvidence, saveEvidence } from './evidence/stored.js';
export type { Call, Evidence, Listing, Reply, SkippedTool } from './evidence/types.js';
export type { AppOptions } from './gather/apps/index.js';
export type { CallOptions } from './gather/call-plan.js';
export type { ConnectOptions, Progress } from './gather/gather.js';
export type { DeclaredPair, ProbeSettings } from './gather/probes/probe.js';
export { type AppConfigOptions, readAppConfig } from './mcp/app-config.js';
export {
  type FileTarget,
  type OAuthOptions,
  parseTarget,
  type ServerTarget,
  type StdioTarget,
  sampleTarget,
  type Target,
  type UrlTarget,
} from './mcp/target.js';
export { describeEdits } from './overrides/describe.js';
export type { Changes } from './overrides/stage.js';
export type { Question, Remedy } from './overrides/suggest.js';
export type { Capabilities, Capability } from './pin/capabilities.js';
export type { Change, Diff } from './pin/diff.js';
export { type Lock, type LockedTool, saveLock } from './pin/lock.js';
export type { RecordedMessage } from './proxy/recording.js';
export { type Address, formatAppConfigs } from './report/app-config.js';
export { formatShown, type Shown, shownOf } from './report/app-shown.js';
export { formatApps } from './report/apps.js';
export { formatBadge } from './report/badge.js';
export { formatCall } from './report/call.js';
export { formatDiff, formatDiffMarkdown } from './report/diff.js';
export { formatEditsMarkdown, formatFixes } from './report/fix.js';
export { formatForecast } from './report/forecast.js';
export { formatJUnit } from './report/junit.js';
export type { FormatOptions } from './report/layout.js';
export { formatMarkdown } from './report/markdown.js';
export { formatPlan } from './report/plan.js';
export { formatRun } from './report/run.js';
export { formatRunJUnit, formatRunMarkdown } from './report/run-markdown.js';
export { formatSarif } from './report/sarif.js';
export { formatScorecard } from './report/scorecard.js';
export { formatReport } from './report/terminal.js';
export { formatTool } from './report/tool.js';
export { formatTranscript } from './report/transcript.js';
export type { Severity } from './rules/rule.js';
export { type Budgets, DEFAULT_BUDGETS } from './rules/settings.js';
export { baselineFailure, withBaseline } from './score/baseline.js';
export { type Gate, gateFailure, provedFailure } from './score/gate.js';
export type { Ignore, JudgeOptions } from './score/judge.js';
export { summarize } from './score/run-summary.js';
export type { CellSummary, Effect, EvalSummary, RunSummary } from './score/run-types.js';
export type { MetricRow, Scorecard } from './score/scorecard.js';
export { differenceOf, type Rate, rateOf } from './score/statistics.js';
export { loadReport } from './score/stored-report.js';
export type {
  CallResult,
  CheckResult,
  Comparison,
  Coverage,
  Finding,
  Grade,
  Inconclusive,
  Metrics,
  Parts,
  Place,
  Plan,
  PlannedTool,
  ProbeResult,
  Problem,
  Report,
  Tally,
  ToolReport,
  ToolState,
} from './score/types.js';
export { findRun, loadRun, readTranscript } from './store/runs.js';
export { type Studio, type StudioOptions, startStudio, studioHtml } from './studio/index.js';
