import { digestOf } from '../../base/digest.js';
import { sum } from '../../base/lists.js';
import type { PlannedCell, PlannedEval, RunManifest, RunPlan } from './types.js';

/** `index` runs from 1 to `of`. */
export interface Shard {
  index: number;
  of: number;
}

/** The place of one attempt in a plan. */
export interface Slot {
  id: string;
  eval: PlannedEval;
  cell: PlannedCell;
  repeat: number;
}

export const countAttempts = ({ evals }: Pick<RunPlan, 'evals'>): number =>
  sum(evals.map(({ runs, cells }) => runs * cells.length));

/** Every first try comes before any second, so a run that is cut short has its cells evenly filled. */
export function slotsOf({ evals }: Pick<RunPlan, 'evals'>, shards: RunManifest['shards']): Slot[] {
  const all = evals.flatMap((planned) =>
    planned.cells.flatMap((cell) => {
      const slug =
        planned.title
          .toLowerCase()
          .replace(/[^a-z0-9]+/g, '-')
          .slice(0, 24)
          .replace(/^-|-$/g, '') || 'eval';
      const stem = `${slug}-${digestOf([planned.id, cell.harness, cell.environment]).slice(0, 10)}`;
      return Array.from({ length: planned.runs }, (_, index) => ({
        id: `${stem}-${index + 1}`,
        eval: planned,
        cell,
        repeat: index + 1,
      }));
    }),
  );
  return all
    .filter((_, position) => !shards || shards.held.includes((position % shards.of) + 1))
    .sort((a, b) => a.repeat - b.repeat);
}
