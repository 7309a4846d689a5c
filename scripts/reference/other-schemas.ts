import * as z from 'zod';
import { purposeSchema } from '../../src/grade/evidence/types.js';
import type { CallResult } from '../../src/grade/explore/call-tool.js';
import type { Plan } from '../../src/grade/explore/plan.js';
import { findingSchema } from '../../src/grade/score/types.js';
import { GRADES } from '../../src/grade/score/weights.js';
import { staleSchema } from '../../src/mcp/overlay/types.js';
import { replySchema } from '../../src/mcp/protocol/types.js';
import type { FixReport } from '../../src/overrides/workbench.js';
import type { Diff } from '../../src/pin/diff.js';

const text = z.string();
const format = z.literal(1);
const kinds = [
  'added',
  'removed',
  'renamed',
  'input',
  'output',
  'capability',
  'annotation',
  'description',
  'instructions',
  'other',
] as const;

export const diffSchema: z.ZodType<Diff> = z.object({
  format,
  changes: z.array(z.object({ tool: text.nullable(), kind: z.enum(kinds), breaking: z.boolean(), message: text })),
  tokens: z.object({ before: z.int(), after: z.int() }),
});

export const publishSchema = z.object({
  format,
  version: z.int().nullable(),
  diff: diffSchema.optional(),
  doubt: text.nullable().optional(),
});

export const planSchema: z.ZodType<Plan> = z.object({
  format,
  tools: z.array(
    z.object({
      name: text,
      class: z.enum(['read', 'write', 'risky', 'unknown']),
      called: z.boolean(),
      reason: text,
      flag: text.nullable(),
      purposes: z.array(purposeSchema),
      calls: z
        .array(z.object({ purpose: purposeSchema, arguments: z.record(text, z.any()) }))
        .default([])
        .describe('What a tool that is not a read would be sent.'),
    }),
  ),
});

export const callResultSchema: z.ZodType<CallResult> = z.object({
  format,
  tool: text,
  arguments: z.record(text, z.any()),
  ok: z.boolean(),
  milliseconds: z.number(),
  tokens: z.int(),
  reply: replySchema,
});

const figure = z.number().nullable();
const scoreSummary = z.object({ grade: z.enum(GRADES).nullable(), score: figure, quality: figure, tokens: figure });
const question = z.object({
  tool: text.nullable(),
  wants: z.enum(['description', 'name', 'instructions', 'input']),
  input: text.optional(),
  text,
  current: text,
});

export const fixSchema: z.ZodType<FixReport> = z.object({
  format,
  server: z.object({ name: text.nullable(), version: text.nullable(), protocolVersion: text.nullable() }),
  original: scoreSummary,
  draft: scoreSummary,
  unpublished: z.boolean(),
  stale: z.array(staleSchema),
  suggestions: z.array(
    findingSchema
      .pick({ key: true, severity: true, message: true, tools: true })
      .extend({ does: text, mechanical: z.boolean(), questions: z.array(question), after: scoreSummary.nullable() }),
  ),
  beyondReach: z.array(text),
});
