import * as z from 'zod';
import { type Attempt, CELL_ROLES, OUTCOMES, type Review, type RunManifest } from './types.js';

const text = z.string();
const count = z.int().min(0);
const flag = z.boolean().nullable();

export const plannedEvalSchema = z.object({
  id: text,
  title: text,
  runs: count.max(100_000),
  cells: z.array(
    z.object({
      harness: text,
      environment: text,
      role: z.enum(CELL_ROLES),
      scripted: z.boolean(),
      modes: z.array(text),
      sandbox: text.nullable(),
    }),
  ),
  gate: z.object({ group: text, passRate: z.number().nullable(), minLift: z.number().nullable() }).nullable(),
});

export const testedServerSchema = z.object({
  alias: text,
  name: text.nullable(),
  listing: text,
  overrides: text.nullable(),
});

export const manifestSchema: z.ZodType<RunManifest> = z.object({
  format: z.literal(1),
  kind: z.literal('run'),
  hash: text,
  startedAt: text,
  evals: z.array(plannedEvalSchema),
  shards: z.object({ held: z.array(count), of: count.min(1) }).nullable(),
  failUnder: z.number().nullable(),
  maxCost: z.number().nullable(),
  targets: text,
  selection: z.any(),
  servers: z.array(testedServerSchema),
});

export const attemptSchema: z.ZodType<Attempt> = z.object({
  format: z.literal(1),
  id: text.regex(/^[\w-]+$/),
  eval: text,
  harness: text,
  environment: text,
  repeat: count,
  version: text.nullable(),
  model: text.nullable(),
  outcome: z.enum(OUTCOMES),
  reason: text.nullable(),
  startedAt: text,
  milliseconds: z.number(),
  behaviour: z.object({
    discovered: flag,
    rightFirstCall: flag,
    repeatedTools: z.array(text).nullable(),
    unusableResults: z.array(text).nullable(),
    firstTool: text.nullable(),
    refusedWrites: count,
    refusedHosts: z.array(text),
  }),
  usage: z.object({ inputTokens: count, outputTokens: count, cost: z.number().nullable() }).nullable(),
});

export const reviewsSchema: z.ZodType<{ format: 1; reviews: Review[] }> = z.object({
  format: z.literal(1),
  reviews: z.array(z.object({ outcome: z.enum(['pass', 'fail']), reason: text, at: text })),
});
