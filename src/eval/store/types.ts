import * as z from 'zod';
import type { Json } from '../../base/json.js';
import type { Attempt, Review } from './attempt.js';

const text = z.string();
const count = z.int().min(0);

export const cellSchema = z.object({
  harness: text,
  environment: text,
  /** `single` is a cell that is compared with none. */
  role: z.enum(['baseline', 'variant', 'single']),
  /** Whether a script does the jobs, and no model. */
  scripted: z.boolean(),
  /** Of its servers. */
  modes: z.array(text),
  sandbox: text.nullable(),
});
export type PlannedCell = z.infer<typeof cellSchema>;
export type CellRole = PlannedCell['role'];

export const plannedEvalSchema = z.object({
  /** Its file, groups and name. */
  id: text,
  title: text,
  runs: count.max(100_000),
  cells: z.array(cellSchema),
  gate: z.object({ group: text, passRate: z.number().nullable(), minLift: z.number().nullable() }).nullable(),
});
export type PlannedEval = z.infer<typeof plannedEvalSchema>;

export const testedServerSchema = z.object({
  alias: text,
  /** The one that it gives itself. */
  name: text.nullable(),
  /** A digest of the definitions and instructions that agents were served. */
  listing: text,
  /** A digest of the overrides that were applied, if any. */
  overrides: text.nullable(),
});
/** A server as it was when a run began. */
export type TestedServer = z.infer<typeof testedServerSchema>;

export const manifestSchema = z.object({
  format: z.literal(1),
  kind: z.literal('run'),
  /** The same for two runs of the same evals in the same cells. */
  hash: text,
  startedAt: text,
  evals: z.array(plannedEvalSchema),
  /** The shards that it holds. `null` for a whole run. */
  shards: z.object({ held: z.array(count), of: count.min(1) }).nullable(),
  failUnder: z.number().nullable(),
  /** In US dollars. */
  maxCost: z.number().nullable(),
  /** A digest of where its servers are, so that a resumed run cannot reach others. */
  targets: text,
  /** What chose the plan, so that a resumed run can choose it again. `null` for a merged run. */
  selection: z.custom<Json>(),
  servers: z.array(testedServerSchema),
  /** Set when its user stopped it. A resumed run drops this. */
  cancelled: z.literal(true).optional(),
});
export type RunManifest = z.infer<typeof manifestSchema>;

/** What a run set out to do. */
export interface RunPlan extends Pick<RunManifest, 'format' | 'hash' | 'evals'> {
  kind: 'plan';
}

/** A plan, with what it would take. */
export interface Forecast extends RunPlan {
  attempts: number;
  /** A rough guess, for one attempt at a time. */
  seconds: number;
  concurrency: number;
  /** Each secret, and where its real value goes. */
  brokered: string[];
  warnings: string[];
}

export interface StoredRun {
  directory: string;
  manifest: RunManifest;
  /** In US dollars. `null` when no price was known. */
  spent: number | null;
  /** Each with its reviews, the latest last. */
  attempts: (Attempt & { reviews: Review[] })[];
}
