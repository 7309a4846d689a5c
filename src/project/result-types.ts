import * as z from 'zod';
import { evidenceSchema } from '../grade/evidence/types.js';
import { reportSchema } from '../grade/score/types.js';

const stamp = { format: z.literal(1), at: z.string() };

export const resultSchema = z.object({ ...stamp, report: reportSchema, evidence: evidenceSchema });
/** The latest result of a command, for `scorecard` and the studio. */
export type StoredResult = z.infer<typeof resultSchema>;

export const trendPointSchema = reportSchema.pick({ grade: true, score: true, quality: true }).extend({
  ...stamp,
  kind: z.enum(['lint', 'test', 'apps']),
  server: z.string().nullable(),
  modelTokens: z.number().nullable(),
});
export type TrendPoint = z.infer<typeof trendPointSchema>;
export type ResultKind = TrendPoint['kind'];
