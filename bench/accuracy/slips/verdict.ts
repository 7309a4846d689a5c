import { readResult } from '../field/results.js';
import type { Run } from '../field/runner.js';

export type Verdict = 'missed' | 'new finding' | 'lost evidence' | 'no result';

/** How a run against a baseline ended. A grader that crashes exits 1 too, so the report must give the reason. */
export function verdictOf({ out }: Run): Verdict {
  const { report, record } = readResult(out);
  if (!report?.baseline || !record) return 'no result';
  if (record.exitCode !== 1) return 'missed';
  if (report.baseline.added.some(({ severity }) => severity !== 'note')) return 'new finding';
  return report.baseline.lost?.length ? 'lost evidence' : 'no result';
}
