import * as z from 'zod';
import { FATES, HALVES } from '../../src/grade/evidence/app-views.js';
import { appSummarySchema, staleSchema } from '../../src/grade/evidence/stored-schema.js';
import { CALL_PURPOSES, PROBE_NAMES } from '../../src/grade/evidence/types.js';
import { TOOL_STATES } from '../../src/grade/infer/states.js';
import { DEFAULT_BUDGETS } from '../../src/grade/rules/core/settings.js';
import { GRADES, type Report } from '../../src/grade/score/types.js';
import { VERSIONS } from '../../src/mcp/overlay/types.js';

const text = z.string();
const count = z.int().min(0);
const share = z.number().min(0).max(1).nullable();
const quality = z.number().min(0).max(10).nullable();
const tally = z.object({ passed: count, failed: count, inconclusive: count }).nullable();
const checks = z.array(z.object({ check: text, weight: z.number(), score: share, keys: z.array(text) }));

/** A field that reports of release 0.1 lack. */
export const added = <T extends z.ZodType>(schema: T): z.ZodDefault<z.ZodNullable<T>> =>
  schema.nullable().default(null);

export const coverage = z.object({
  tools: count.nullable(),
  called: count.nullable(),
  settled: count.nullable().describe('Tools that are proved or failed.'),
  proved: added(count),
  failed: added(count),
  unproved: added(count),
  held: added(count),
  calls: tally,
});

export const finding = z.object({
  rule: text,
  key: text.describe('What `mcp-assay ignore` takes.'),
  severity: z.enum(['error', 'warning', 'note']),
  tools: z.array(text).describe('Empty for the server as a whole.'),
  message: text,
  fix: text,
  path: text.nullable(),
  evidence: text,
  clients: z.array(text).describe('The apps and APIs that the fault hits.'),
  reproduce: text.describe('A command, quoted for a POSIX shell, that shows the fault again.'),
  places: z.array(z.object({ key: text, tool: text.nullable(), path: text.nullable(), message: text, evidence: text })),
  measuredBy: z.enum(['probes', 'apps']).nullable().describe('The option without which it cannot be found.'),
  because: z.array(text).describe('The keys of places in other findings that explain it.'),
});

const replayed = z.object({
  tool: text,
  purpose: z.enum(CALL_PURPOSES),
  arguments: z.record(text, z.any()),
  valid: z.boolean(),
});
const app = appSummarySchema.extend({
  tools: z
    .array(
      z.object({
        name: text,
        seenAs: text.nullable().describe('The name that the model sees. Null when the tool is lost.'),
        description: z.object({ sent: count, kept: count, firstLoss: count.nullable() }).nullable(),
        schemaChanges: z.array(
          z.object({ path: text, keyword: text, change: z.enum(['removed', 'rewritten']), stated: z.boolean() }),
        ),
      }),
    )
    .nullable(),
  results: z.array(
    replayed.extend({
      fate: z.enum(FATES),
      half: z.enum(HALVES).nullable(),
      twoHalves: z.boolean(),
      saved: z.boolean(),
      withheld: z.enum(['text', 'structured']).nullable(),
      dropped: z.array(text),
      sentChars: count,
      keptChars: count,
      instead: text.nullable(),
    }),
  ),
  stopped: z.array(replayed.extend({ answer: text })).describe('Calls that the app never sent to the server.'),
});

const metrics = z.object({
  toolListTokens: count.nullable().describe('The raw tools array as compact JSON, in o200k_base.'),
  modelTokens: count.nullable().describe('Names, descriptions and input schemas.'),
  heaviestTools: z.array(z.object({ name: text, tokens: count })),
  instructionChars: count.nullable(),
  defaultResponseTokens: count.nullable(),
  duplicatePayload: share,
  errorTokens: count.nullable(),
  errorGuidance: share,
  annotationAccuracy: share,
  selfNoise: share,
});

// The annotation makes the type checker hold this schema to the type.
export const reportSchema: z.ZodType<Report> = z.object({
  format: z.literal(1),
  server: z.object({ name: text.nullable(), version: text.nullable(), protocolVersion: text.nullable() }),
  grade: z.enum(GRADES).nullable(),
  score: share,
  quality,
  cap: z
    .enum(['error', 'failed-tool', 'no-usable-tool'])
    .nullable()
    .describe('Why the grade is lower than its parts would make it.'),
  problem: z
    .object({ message: text, cure: text, stderr: z.array(text) })
    .nullable()
    .describe('Why the server could not be assessed.'),
  incomplete: added(text).describe('Why it has no grade although it was assessed: too few tools are proved or failed.'),
  parts: z.object({ definitions: share, validCalls: share, invalidCalls: share, cost: share, effects: share }),
  coverage,
  tools: z.array(
    z.object({
      name: text,
      class: z.enum(['read', 'write', 'risky', 'unknown']),
      state: added(z.enum(TOOL_STATES)).describe('Null when no tool was to be called.'),
      reason: added(text).describe('Why it is unproved or held.'),
      settle: added(text).describe('What would settle it.'),
      quality,
      tokens: count,
      modelTokens: count,
      checks,
      calls: tally,
      latencyMs: z.number().nullable(),
      defaultResponseTokens: count.nullable(),
    }),
  ),
  checks,
  findings: z.array(finding).describe('In order of harm.'),
  ignored: z.array(finding.extend({ reason: text })),
  unusedIgnores: z.array(text).describe('Ignored keys that match no finding.'),
  inconclusive: z.array(
    z.object({
      tool: text,
      arguments: z.record(text, z.any()),
      reason: text,
      settle: text.nullable(),
      caution: added(text).describe('Set when `settle` would aim a tool that is not a read at real data.'),
      reproduce: text,
    }),
  ),
  skipped: z.array(z.object({ tool: text, reason: text, flag: text.nullable() })),
  unchecked: z.array(z.object({ rule: text, reason: text })),
  metrics,
  budgets: z.record(z.enum(Object.keys(DEFAULT_BUDGETS) as (keyof Report['budgets'])[]), z.number()),
  probes: z
    .array(
      z.object({
        probe: z.enum(PROBE_NAMES),
        tool: text,
        verdict: z.enum(['pass', 'fail', 'unknown']),
        confidence: z.enum(['high', 'medium', 'low']),
        message: text,
        rule: text.nullable(),
        settle: text.nullable(),
        calls: z.array(z.object({ tool: text, arguments: z.record(text, z.any()), ok: z.boolean(), reply: text })),
      }),
    )
    .nullable(),
  leftBehind: z.array(z.object({ tool: text, key: text })),
  apps: z.array(app).nullable(),
  overrides: z.object({ version: z.enum(VERSIONS), stale: staleSchema }).nullable(),
  baseline: z
    .object({
      added: z.array(z.object({ key: text, severity: finding.shape.severity, places: z.array(text) })),
      fixed: z.array(text),
      lost: z
        .array(z.object({ tool: text, probe: z.enum(PROBE_NAMES).nullable(), reason: text }))
        .default([])
        .describe('Tools that were proved, and probes that passed, and which now are not.'),
      figures: z.array(z.object({ name: text, before: z.number().nullable(), after: z.number().nullable() })),
    })
    .nullable(),
  marker: text.nullable().describe('The text in every record that the run wrote.'),
});
