export { buildImage, type Diagnosis, dockerfile, doctor } from './agents/doctor.js';
export type { AppName, Exposure } from './agents/specs/apps.js';
export {
  defineEnvironment,
  type EgressPolicy,
  type Environment,
  type EnvironmentSpec,
  extendEnvironment,
  file,
  type McpServer,
  type Mode,
  mcp,
  type Secret,
  secret,
} from './agents/specs/environment.js';
export {
  type AppsOptions,
  apps,
  type InstalledApp,
  installApps,
  type TestOptions,
  testWithApps as test,
} from './apps/assess.js';
export { formatApps } from './apps/format.js';
export type { SearchJob } from './apps/search.js';
export { formatShown, type Shown, shownOf } from './apps/shown.js';
export type { AppOptions } from './apps/view-apps.js';
export type { Problem } from './base/errors.js';
export { AppError, AssayError, ServerError, UsageError } from './base/errors.js';
export type { Json, JsonObject } from './base/json.js';
export type { FormatOptions } from './base/output/page.js';
export { readArgsFile } from './config/args-file.js';
export { type LoadedConfig, loadConfig, targetOfConfig } from './config/load.js';
export { type Config, type ConfigTarget, defineConfig } from './config/schema.js';
export { type EvalContext, type EvalOptions, evaluate, group, type Turn } from './eval/authoring/evals.js';
export { type Expect, expect, type Matchers } from './eval/authoring/expect.js';
export { formatForecast } from './eval/formats/forecast.js';
export { formatRun } from './eval/formats/run.js';
export { formatRunJUnit, formatRunMarkdown } from './eval/formats/run-markdown.js';
export { formatTranscript } from './eval/formats/transcript.js';
export type { RunEvent } from './eval/run/runner.js';
export { planEvals, type RunOptions, runEvals } from './eval/run-evals.js';
export { type MergeOptions, mergeRuns, reviewAttempt, reviewQueue } from './eval/runs.js';
export { differenceOf, type Rate, rateOf } from './eval/stats/statistics.js';
export { summarize } from './eval/stats/summary.js';
export type { CellSummary, Effect, EvalSummary, RunSummary } from './eval/stats/types.js';
export type { Attempt, Review, ToolEvent, TranscriptEvent, Usage } from './eval/store/attempt.js';
export { findRun, loadRun, readTranscript } from './eval/store/runs.js';
export type { Forecast, RunManifest, StoredRun } from './eval/store/types.js';
export { type SuggestOptions, suggestJobs } from './eval/suggest-jobs.js';
export { judge, type LintOptions, lint } from './grade/assess.js';
export type { AppView, Fate } from './grade/evidence/app-views.js';
export type { InputUse, ToolModel, ToolSettings } from './grade/evidence/model.js';
export { loadEvidence, saveEvidence } from './grade/evidence/stored.js';
export type { Call, Evidence, SkippedTool, TestResult } from './grade/evidence/types.js';
export type { CallOptions } from './grade/explore/call-plan.js';
export type { CallResult } from './grade/explore/call-tool.js';
export { type CallToolOptions, callTool } from './grade/explore/call-tool.js';
export type { Plan, PlannedTool } from './grade/explore/plan.js';
export { plan } from './grade/explore/plan.js';
export type { DeclaredPair, ProbeSettings } from './grade/explore/probes/core/settings.js';
export { formatBadge } from './grade/formats/badge.js';
export { formatBrief } from './grade/formats/brief.js';
export { formatCall } from './grade/formats/call.js';
export { formatJUnit } from './grade/formats/junit.js';
export { formatMarkdown } from './grade/formats/markdown.js';
export { formatPlan } from './grade/formats/plan.js';
export { formatSarif } from './grade/formats/sarif.js';
export { formatReport } from './grade/formats/terminal.js';
export { formatTool } from './grade/formats/tool.js';
export type { AppResult, ResultFate, ToolFate } from './grade/infer/apps/types.js';
export type { ToolState } from './grade/infer/states.js';
export type { Severity } from './grade/rules/core/rule.js';
export { defineRule, eachTool, type Hit, type Rule, type RuleContext } from './grade/rules/core/rule.js';
export { type Budgets, DEFAULT_BUDGETS } from './grade/rules/core/settings.js';
export type { RuleId } from './grade/rules/index.js';
export { baselineFailure, withBaseline } from './grade/score/baseline.js';
export { type Gate, gateFailure, provedFailure, testsFailure } from './grade/score/gate.js';
export type { Ignore, JudgeOptions } from './grade/score/judge.js';
export { loadReport } from './grade/score/stored-report.js';
export type {
  CheckResult,
  Comparison,
  Coverage,
  Finding,
  Inconclusive,
  Metrics,
  Parts,
  Place,
  ProbeResult,
  Report,
  Tally,
  ToolReport,
} from './grade/score/types.js';
export type { Grade } from './grade/score/weights.js';
export type { Elicit } from './mcp/client/client-input.js';
export type { ConnectOptions, Progress } from './mcp/client/connect.js';
export { connect, type Session } from './mcp/client/session.js';
export type { Chain, ChosenOverrides, Edits, Overrides, Stale, ToolEdit } from './mcp/overlay/types.js';
export { replyText, type ToolResult } from './mcp/protocol/reply.js';
export type { Tool } from './mcp/protocol/tool.js';
export type { Listing, Reply } from './mcp/protocol/types.js';
export type { Mock } from './mcp/proxy/mocks.js';
export type { RecordedMessage } from './mcp/proxy/recorded-message.js';
export { type AppConfigOptions, readAppConfig } from './mcp/target/app-config.js';
export {
  type FileTarget,
  type OAuthOptions,
  parseTarget,
  type ServerTarget,
  type StdioTarget,
  sampleTarget,
  type Target,
  type UrlTarget,
} from './mcp/target/target.js';
export { describeEdits } from './overrides/describe.js';
export { draftWords } from './overrides/draft-words.js';
export { loadOverrides } from './overrides/file.js';
export { type FixOptions, fix, readChanges } from './overrides/fix.js';
export { formatEditsMarkdown, formatFixes } from './overrides/format.js';
export { publish, rollBack } from './overrides/publish.js';
export type { Changes } from './overrides/schemas.js';
export type { Question, Remedy } from './overrides/suggest.js';
export type { FixReport, ScoreSummary, Standing, Suggestion, Workbench } from './overrides/workbench.js';
export type { Diff } from './pin/diff.js';
export { formatDiff, formatDiffMarkdown } from './pin/format.js';
export { saveLock } from './pin/lock.js';
export { diff, pin } from './pin/pin.js';
export type { Capabilities, Capability, Change, Lock, LockedTool } from './pin/types.js';
export { formatScorecard } from './project/format.js';
export { ignore, readIgnores, restore } from './project/ignores.js';
export type { MetricRow, Scorecard } from './project/metrics.js';
export { checkPublish, type PublishCheck } from './project/publish-check.js';
export { type ScorecardOptions, scorecard } from './project/scorecard.js';
export { type Address, formatAppConfigs } from './serve/app-configs.js';
export { type ServeOptions, type Serving, serve } from './serve/serve.js';
export { type Studio, type StudioOptions, startStudio } from './studio/server.js';
export { studioHtml } from './studio/snapshot.js';
