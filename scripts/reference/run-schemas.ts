import * as z from 'zod';
import type { Diagnosis } from '../../src/agents/doctor.js';
import type { Shown } from '../../src/apps/shown.js';
import { EFFECTS } from '../../src/eval/stats/statistics.js';
import { HABITS, type RunSummary } from '../../src/eval/stats/types.js';
import { cellSchema, type Forecast, plannedEvalSchema, testedServerSchema } from '../../src/eval/store/types.js';
import { appViewSchema, fateSchema } from '../../src/grade/evidence/app-views.js';
import { added, coverageSchema, findingSchema } from '../../src/grade/score/types.js';
import { GRADES } from '../../src/grade/score/weights.js';
import { type Scorecard, UNITS } from '../../src/project/metrics.js';

const text = z.string();
const texts = z.array(text);
const maybeText = text.nullable();
const count = z.int().min(0);
const figure = z.number().nullable();
const format = z.literal(1);
const interval = z.tuple([z.number(), z.number()]).nullable().describe('At 95%.');
const rate = z.object({ passed: count, total: count, interval });
const place = { harness: text, environment: text };
const habit = z.object({
  habit: z.enum(HABITS),
  failures: count,
  tools: texts,
  passedOver: z.array(z.object({ eval: text, tool: text, chosen: maybeText })).default([]),
});
const effects = z.array(z.object({ ...place, against: maybeText, lift: figure, interval, verdict: z.enum(EFFECTS) }));

export const runSchema: z.ZodType<RunSummary> = z.object({
  format,
  directory: text,
  startedAt: text,
  shards: z.object({ held: z.array(count), of: count }).nullable(),
  planned: count,
  finished: count,
  spent: figure.describe('In US dollars.'),
  uncounted: texts.default([]).describe('The harnesses whose cost is not known, and so is not in spent.'),
  maxCost: figure,
  servers: z.array(testedServerSchema),
  cells: z.array(
    rate.extend({
      ...place,
      role: cellSchema.shape.role,
      version: maybeText,
      model: maybeText,
      modes: texts,
      scripted: z.boolean(),
      refusedHosts: texts,
      setupFailures: count,
      moved: count,
      overturned: count,
      refusedWrites: count,
      metrics: z.object({
        upFrontTokens: added(z.number()),
        discovery: rate,
        rightFirstCall: rate,
        unusableResults: rate,
        repeatCalls: rate,
        tokensPerTask: figure,
        costPerSuccess: figure,
      }),
      habits: z.array(habit),
    }),
  ),
  evals: z.array(
    rate.extend({
      ...place,
      id: text,
      title: text,
      verdict: z.enum(['pass', 'flaky', 'fail']).nullable(),
      reason: maybeText,
    }),
  ),
  effects,
  since: effects.nullable(),
  setupFailures: z.array(z.object({ harness: text, reason: text, attempts: count })),
  teardownFailures: texts.default([]),
  gateFailures: texts,
});

export const forecastSchema: z.ZodType<Forecast> = z.object({
  format,
  kind: z.literal('plan'),
  hash: text,
  evals: z.array(plannedEvalSchema),
  attempts: count,
  seconds: z.number(),
  concurrency: count,
  brokered: texts,
  warnings: texts,
});

const measure = z.object({
  subject: maybeText,
  unit: z.enum(UNITS),
  value: z.number(),
  rate: rate.nullable(),
  met: z.boolean().nullable(),
  portion: z.object({ count, total: count }).optional(),
  before: z.number().optional().describe('In the run before, of the same jobs.'),
  detail: text.optional(),
});
const suspect = findingSchema.pick({ key: true, message: true, fix: true });
export const scorecardSchema: z.ZodType<Scorecard> = z.object({
  format,
  server: z.object({ name: maybeText, version: maybeText, protocolVersion: maybeText }).nullable(),
  grade: z.enum(GRADES).nullable(),
  score: figure,
  quality: figure,
  incomplete: added(text),
  coverage: added(coverageSchema),
  sources: z.object({ test: maybeText, apps: maybeText, eval: maybeText }),
  notes: texts,
  metrics: z.array(
    z.object({
      number: count,
      layer: z.literal([1, 2, 3]),
      name: text,
      target: text,
      measures: z.array(measure),
      command: text,
    }),
  ),
  readings: z.array(
    z.object({
      subject: text,
      failed: count,
      total: count,
      causes: z.array(
        habit.extend({
          finding: suspect.nullable(),
          passedOverFinding: added(suspect),
          searches: z.array(z.object({ tool: text, text })).default([]),
        }),
      ),
    }),
  ),
  findings: z.array(findingSchema),
});

export const doctorSchema: z.ZodType<Diagnosis> = z.object({
  format,
  checks: z.array(
    z.object({ kind: z.enum(['sandbox', 'app', 'key']), name: text, ok: z.boolean(), detail: text, cure: maybeText }),
  ),
});

export const shownSchema: z.ZodType<Shown> = z.object({
  format,
  tool: text,
  apps: z.array(
    appViewSchema.pick({ app: true, version: true, model: true, problem: true }).extend({
      definition: z.object({ name: text, description: text, schema: z.any() }).nullable(),
      calls: z.array(
        z.object({
          arguments: z.record(text, z.any()),
          fate: fateSchema.nullable(),
          got: z.object({ text, media: count, isError: z.boolean() }),
        }),
      ),
    }),
  ),
});
