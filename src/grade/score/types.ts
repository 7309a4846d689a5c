import type { Problem } from '../../base/errors.js';
import type { JsonObject } from '../../base/json.js';
import type { AppliedOverrides } from '../../mcp/overlay/types.js';
import type { LeftBehind, ProbeName, ProbeRecord, SkippedTool } from '../evidence/types.js';
import type { AppResult } from '../infer/apps/app-results.js';
import type { ToolState } from '../infer/states.js';
import type { Severity } from '../rules/core/rule.js';
import type { Budgets } from '../rules/core/settings.js';

export const GRADES = ['A', 'B', 'C', 'D', 'F'] as const;
export type Grade = (typeof GRADES)[number];

/** What `lint`, `test` and `apps` find. Whatever was not measured is `null`. */
export interface Report {
  format: 1;
  server: { name: string | null; version: string | null; protocolVersion: string | null };
  grade: Grade | null;
  /** From 0 to 1. */
  score: number | null;
  /** From 0 to 10, by the listing alone. */
  quality: number | null;
  /** Why the grade is lower than its parts would make it. */
  cap: 'error' | 'failed-tool' | 'no-usable-tool' | null;
  /** Why the server could not be assessed. */
  problem: Problem | null;
  /** Why it was assessed and still has no grade: too few tools are proved or failed. */
  incomplete: string | null;
  parts: Parts;
  coverage: Coverage;
  tools: ToolReport[];
  /** The quality checks of the server as a whole. */
  checks: CheckResult[];
  /** In order of harm. */
  findings: Finding[];
  ignored: (Finding & { reason: string })[];
  /** Ignored keys that match no finding. */
  unusedIgnores: string[];
  /** Tools that were called and are unproved. */
  inconclusive: Inconclusive[];
  skipped: SkippedTool[];
  /** Rules that could not be run, or not on every tool. */
  unchecked: { rule: string; reason: string }[];
  metrics: Metrics;
  budgets: Budgets;
  /** The text in every record that this run wrote. */
  marker: string | null;
  /** `null` when probes were not asked for. */
  probes: ProbeResult[] | null;
  /** Records that the probes wrote and could not delete. */
  leftBehind: LeftBehind[];
  /** What each agent app gave its model. `null` when none was to be run. */
  apps: AppResult[] | null;
  /** `null` when the server was judged as it is. */
  overrides: Pick<AppliedOverrides, 'version' | 'stale'> | null;
  /** `null` when no baseline was given. */
  baseline: Comparison | null;
}

export interface ProbeResult extends Omit<ProbeRecord, 'calls'> {
  /** The calls that prove it, each with the start of its reply. */
  calls: { tool: string; arguments: JsonObject; ok: boolean; reply: string }[];
}

export interface Comparison {
  /** Findings that are new or worse, each with the keys of its new places. */
  added: { key: string; severity: Severity; places: string[] }[];
  /** The keys of the baseline's findings that are gone. */
  fixed: string[];
  /** Tools that were proved, and probes that passed, and which now are not. */
  lost: { tool: string; probe: ProbeName | null; reason: string }[];
  figures: { name: string; before: number | null; after: number | null }[];
}

export type { Problem, ToolState };

/** Each from 0 to 1. */
export interface Parts {
  definitions: number | null;
  validCalls: number | null;
  invalidCalls: number | null;
  cost: number | null;
  effects: number | null;
}

export interface Tally {
  passed: number;
  failed: number;
  inconclusive: number;
}

export interface Coverage {
  tools: number | null;
  /** Tools that got at least one call. */
  called: number | null;
  /** Tools that are proved or failed. */
  settled: number | null;
  proved: number | null;
  failed: number | null;
  unproved: number | null;
  held: number | null;
  calls: Tally | null;
}

export interface ToolReport {
  name: string;
  class: 'read' | 'write' | 'risky' | 'unknown';
  /** `null` when no tool was to be called. */
  state: ToolState | null;
  /** Why it is unproved or held. */
  reason: string | null;
  /** What would settle it, as a sentence. */
  settle: string | null;
  quality: number | null;
  /** Of the whole definition, as compact JSON. */
  tokens: number;
  /** Of the name, the description and the input schema. */
  modelTokens: number;
  checks: CheckResult[];
  calls: Tally | null;
  /** The median over its calls. */
  latencyMs: number | null;
  defaultResponseTokens: number | null;
}

export interface CheckResult {
  check: string;
  weight: number;
  /** From 0 to 1, or `null` where the check does not apply. */
  score: number | null;
  /** The keys of the findings that lowered it. */
  keys: string[];
}

export interface Finding {
  rule: string;
  /** What `ignore` takes. */
  key: string;
  severity: Severity;
  /** Empty for the server as a whole. */
  tools: string[];
  message: string;
  fix: string;
  /** The path and the evidence of the first place. */
  path: string | null;
  evidence: string;
  /** The apps and APIs that it hits. */
  clients: string[];
  /** A command that shows it again. */
  reproduce: string;
  places: Place[];
  /** The option without which this finding cannot be made, if there is one. */
  measuredBy: 'probes' | 'apps' | null;
  /** The keys of places in other findings that explain this one. */
  because: string[];
}

export interface Place {
  /** Dismisses this rule for this tool alone. */
  key: string;
  tool: string | null;
  path: string | null;
  message: string;
  evidence: string;
}

export interface Inconclusive {
  tool: string;
  arguments: JsonObject;
  reason: string;
  /** The flags that would settle it. */
  settle: string | null;
  /** Set when those flags would aim a tool that is not a read at real data. */
  caution: string | null;
  reproduce: string;
}

/** Tokens are counted with o200k_base. Shares run from 0 to 1. */
export interface Metrics {
  /** The raw tools array as compact JSON. */
  toolListTokens: number | null;
  /** The names, descriptions and input schemas. */
  modelTokens: number | null;
  heaviestTools: { name: string; tokens: number }[];
  instructionChars: number | null;
  /** The largest result of a default call. */
  defaultResponseTokens: number | null;
  /** The share of read tools whose text repeats their structured content. */
  duplicatePayload: number | null;
  /** The largest error for an invalid call. */
  errorTokens: number | null;
  /** The share of those errors that say to correct the arguments or to retry. */
  errorGuidance: number | null;
  /** The share of annotated tools whose annotations nothing contradicts. */
  annotationAccuracy: number | null;
  /** The share of feed entries that are our own calls. */
  selfNoise: number | null;
}
