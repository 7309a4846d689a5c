export { judge, type LintOptions, lint, type TestOptions, test } from './api/assess.js';
export { type CallToolOptions, callTool } from './api/call.js';
export { plan } from './api/plan.js';
export { AssayError, ServerError, UsageError } from './base/errors.js';
export type { Json, JsonObject } from './base/json.js';
export { readArgsFile } from './config/args-file.js';
export { ignore, readIgnores, restore } from './config/ignores.js';
export { type LoadedConfig, loadConfig, targetOfConfig } from './config/load.js';
export { type Config, type ConfigTarget, defineConfig } from './config/types.js';
export { loadEvidence, saveEvidence } from './evidence/stored.js';
export type { Call, Evidence, Listing, Reply, SkippedTool } from './evidence/types.js';
export type { CallOptions } from './gather/calls.js';
export type { ConnectOptions, Progress } from './gather/gather.js';
export { type AppConfigOptions, readAppConfig } from './mcp/app-config.js';
export {
  type FileTarget,
  type OAuthOptions,
  parseTarget,
  type StdioTarget,
  sampleTarget,
  type Target,
  type UrlTarget,
} from './mcp/target.js';
export { formatCall } from './report/call.js';
export type { FormatOptions } from './report/layout.js';
export { formatPlan } from './report/plan.js';
export { formatReport } from './report/terminal.js';
export { formatTool } from './report/tool.js';
export type { Severity } from './rules/rule.js';
export { type Budgets, DEFAULT_BUDGETS } from './rules/settings.js';
export { type Gate, gateFailure } from './score/gate.js';
export type { Ignore, JudgeOptions } from './score/judge.js';
export type * from './score/types.js';
