import * as z from 'zod';
import { jsonObject, problemSchema } from '../../base/checked.js';
import { objectOr } from '../../base/json.js';
import { appliedSchema } from '../../mcp/overlay/types.js';
import { locationSchema } from '../evidence/code.js';
import {
  checkRecordSchema,
  leftBehindSchema,
  probeRecordSchema,
  skippedSchema,
  subjectSchema,
  testResultSchema,
} from '../evidence/types.js';
import * as probes from '../explore/probes/index.js';
import { appResultSchema } from '../infer/apps/types.js';
import { TOOL_STATES } from '../infer/states.js';
import { SEVERITIES } from '../rules/core/rule.js';
import { type Budgets, DEFAULT_BUDGETS } from '../rules/core/settings.js';
import { GRADES } from './weights.js';

const text = z.string();
const count = z.int().min(0);
const share = z.number().min(0).max(1).nullable();
const quality = z.number().min(0).max(10).nullable();
const severity = z.enum(SEVERITIES);
const probeName = z.enum(Object.values(probes).map(({ name }) => name)).or(text);

/** A field that reports of release 0.1 lack. */
export const added = <T extends z.ZodType>(schema: T): z.ZodDefault<z.ZodNullable<T>> =>
  schema.nullable().default(null);

const parts = z.object({ definitions: share, validCalls: share, invalidCalls: share, cost: share, effects: share });
/** Each from 0 to 1. */
export type Parts = z.infer<typeof parts>;

const tally = z.object({ passed: count, failed: count, inconclusive: count });
export type Tally = z.infer<typeof tally>;

export const coverageSchema = z.object({
  tools: count.nullable(),
  /** Tools that got at least one call. */
  called: count.nullable(),
  /** Tools that are proved or failed. */
  settled: count.nullable(),
  proved: added(count),
  failed: added(count),
  unproved: added(count),
  held: added(count),
  /** Absent for a server with neither. Templates count as resources, and `read` counts those of both kinds that were tried and worked. */
  features: z.object({ resources: count, prompts: count, read: count, failed: count }).optional(),
  calls: tally.nullable(),
});
export type Coverage = z.infer<typeof coverageSchema>;

const check = z.object({
  check: text,
  weight: z.number(),
  /** From 0 to 1, or `null` where the check does not apply. */
  score: share,
  /** The keys of the findings that lowered it. */
  keys: z.array(text),
});
export type CheckResult = z.infer<typeof check>;

const tool = z.object({
  name: text,
  class: z.enum(['read', 'write', 'risky', 'unknown']),
  /** `null` when no tool was to be called. */
  state: added(z.enum(TOOL_STATES)),
  /** Why it is unproved or held. */
  reason: added(text),
  /** What would settle it, as a sentence. */
  settle: added(text),
  /** Set for a tool that can do more than read, and that got only calls which read. It says which those are. */
  readsWhen: text.optional(),
  quality,
  /** Of the whole definition, as compact JSON. */
  tokens: count,
  /** Of the name, the description and the input schema. */
  modelTokens: count,
  checks: z.array(check),
  calls: tally.nullable(),
  /** The median over the calls that it got alone, or else the least over those that overlapped. */
  latencyMs: z.number().nullable(),
  defaultResponseTokens: count.nullable(),
});
export type ToolReport = z.infer<typeof tool>;

const place = z.object({
  /** Dismisses this rule for this tool alone. */
  key: text,
  tool: text.nullable(),
  /** For a fault of no one tool, the tools that it lies between. */
  between: z.array(text).optional(),
  path: text.nullable(),
  message: text,
  evidence: text,
  /** Where the tool is defined, if the server's source was found. */
  source: locationSchema.optional(),
});
export type Place = z.infer<typeof place>;

export const findingSchema = z.object({
  rule: text,
  /** What `mcp-assay ignore` takes. */
  key: text,
  severity,
  /** Empty for the server as a whole. */
  tools: z.array(text),
  /** What its first place is about. Reports of release 0.1 lack it. */
  subject: subjectSchema.optional(),
  message: text,
  fix: text,
  /** The path and the evidence of the first place. */
  path: text.nullable(),
  evidence: text,
  /** That of the first place. */
  source: locationSchema.optional(),
  /** The fix as the server's framework writes it. `cause` is set when the framework brings the fault about. */
  recipe: z.object({ framework: text, cause: text.optional(), code: text }).optional(),
  /** The apps and APIs that it hits. */
  clients: z.array(text),
  /** A command, quoted for a POSIX shell, that shows it again. */
  reproduce: text,
  places: z.array(place),
  /** The option without which this finding cannot be made, if there is one. */
  measuredBy: z.enum(['probes', 'apps']).nullable(),
  /** The keys of places in other findings that explain this one. */
  because: z.array(text),
});
export type Finding = z.infer<typeof findingSchema>;

const inconclusive = z.object({
  tool: text,
  arguments: jsonObject,
  reason: text,
  /** The flags that would settle it. */
  settle: text.nullable(),
  /** Set when those flags would aim a tool that is not a read at real data. */
  caution: added(text),
  reproduce: text,
});
export type Inconclusive = z.infer<typeof inconclusive>;

const portion = z.object({ count, total: count });
export type Portion = z.infer<typeof portion>;

const metrics = z.object({
  /** The raw tools array as compact JSON. */
  toolListTokens: count.nullable(),
  /** The names, descriptions and input schemas. */
  modelTokens: count.nullable(),
  heaviestTools: z.array(z.object({ name: text, tokens: count })),
  instructionChars: count.nullable(),
  /** The largest result of a default call. */
  defaultResponseTokens: count.nullable(),
  /** The share of read tools whose text repeats their structured content. */
  duplicatePayload: share,
  /** The largest error for an invalid call. */
  errorTokens: count.nullable(),
  /** The share of those errors that say to correct the arguments or to retry. */
  errorGuidance: share,
  /** The share of annotated tools whose annotations nothing contradicts. */
  annotationAccuracy: share,
  /** The share of feed entries that are our own calls. */
  selfNoise: share,
  /** What stands behind the figures above. Reports of release 0.1 lack it. */
  details: z
    .object({
      /** The tools with the largest default result, and with the largest error. */
      largestResponse: text.nullable(),
      largestError: text.nullable(),
      duplicatePayload: portion,
      errorGuidance: portion,
      annotationAccuracy: portion,
      selfNoise: portion,
      /** How many errors say to fix the arguments, to retry, to ask the user, or none of these. */
      errors: z.object({ fix: count, retry: count, ask: count, none: count }),
    })
    .optional(),
});
export type Metrics = z.infer<typeof metrics>;

const probe = probeRecordSchema.extend({
  probe: probeName,
  /** The calls that prove it, each with the start of its reply. */
  calls: z.array(z.object({ tool: text, arguments: jsonObject, ok: z.boolean(), reply: text })),
});
export type ProbeResult = z.infer<typeof probe>;

const comparison = z.object({
  /** Findings that are new or worse, each with the keys of its new places. */
  added: z.array(z.object({ key: text, severity, places: z.array(text) })),
  /** The keys of the baseline's findings that are gone. */
  fixed: z.array(text),
  /** Tools that were proved, and probes that passed, and which now are not. */
  lost: z
    .array(z.object({ tool: text, probe: probeName.nullable(), input: text.optional(), reason: text }))
    .default([]),
  figures: z.array(z.object({ name: text, before: z.number().nullable(), after: z.number().nullable() })),
});
export type Comparison = z.infer<typeof comparison>;

/** A stored report lacks any budget that was added since. */
const budgets: z.ZodType<Budgets> = z.preprocess(
  (stored) => ({ ...DEFAULT_BUDGETS, ...objectOr(stored) }),
  z.record(z.enum(Object.keys(DEFAULT_BUDGETS) as (keyof Budgets)[]), z.number()),
);

export const reportSchema = z.object({
  format: z.literal(1),
  server: z.object({ name: text.nullable(), version: text.nullable(), protocolVersion: text.nullable() }),
  grade: z.enum(GRADES).nullable(),
  /** From 0 to 1. */
  score: share,
  /** From 0 to 10, by the listing alone. */
  quality,
  /** Why the grade is lower than its parts would make it. */
  cap: z.enum(['error', 'failed-tool', 'no-usable-tool']).nullable(),
  /** Why the server could not be assessed. */
  problem: problemSchema.nullable(),
  /** Why it was assessed and still has no grade: too few tools are proved or failed. */
  incomplete: added(text),
  parts,
  coverage: coverageSchema,
  tools: z.array(tool),
  /** The quality checks of the server as a whole. */
  checks: z.array(check),
  /** In order of harm. */
  findings: z.array(findingSchema),
  ignored: z.array(findingSchema.extend({ reason: text })),
  /** Ignored keys that match no finding. */
  unusedIgnores: z.array(text),
  /** Tools that were called and are unproved. */
  inconclusive: z.array(inconclusive),
  skipped: z.array(skippedSchema),
  /** Rules that could not be run, or not on every tool. */
  unchecked: z.array(z.object({ rule: text, reason: text })),
  /** Tokens are counted with o200k_base. Shares run from 0 to 1. */
  metrics,
  budgets,
  /** The text in every record that this run wrote. */
  marker: text.nullable(),
  /** The user's own tests. `null` when there was no tests file. */
  tests: z.array(testResultSchema).nullish(),
  /** What the checks of resources, prompts, HTTP and login saw. Absent when none was to be made. */
  serverChecks: z.array(checkRecordSchema).optional(),
  /** `null` when probes were not asked for. */
  probes: z.array(probe).nullable(),
  /** Records that could not be deleted, and new files in the server's working folder. */
  leftBehind: z.array(leftBehindSchema),
  /** What each agent app gave its model. `null` when none was to be run. */
  apps: z.array(appResultSchema).nullable(),
  /** `null` when the server was judged as it is. */
  overrides: appliedSchema.pick({ version: true, stale: true }).nullable(),
  /** `null` when no baseline was given. */
  baseline: comparison.nullable(),
  /** Why the run ended early, if it did. It then has no grade, and fails every gate. */
  stopped: z.enum(['max-time', 'interrupted']).optional(),
  /** The source file that has most of the tools, if it was found. */
  mainFile: text.optional(),
  /** The team's own rules. Absent when it has none. */
  customRules: z.array(z.object({ id: text, severity, summary: text, fix: text })).optional(),
  /** The rules whose severity the config sets, or which it switches off. Absent when there are none. */
  ruleLevels: z.array(z.object({ rule: text, level: z.enum([...severity.options, 'off']) })).optional(),
});
/** What `lint`, `test` and `apps` find. Whatever was not measured is `null`. */
export type Report = z.infer<typeof reportSchema>;
