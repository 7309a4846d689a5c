import type { Report, ToolState } from './types.js';

export const STATES: ToolState[] = ['proved', 'failed', 'unproved', 'held'];

/** Nothing when a report is of a release that gave tools no state. */
export function countStates(reports: Report[]): Record<ToolState, number> | undefined {
  const states = reports.flatMap(({ tools }) => tools.map(({ state }) => state));
  if (states.some((state) => !state)) return undefined;
  const count = (wanted: ToolState): number => states.filter((state) => state === wanted).length;
  return { proved: count('proved'), failed: count('failed'), unproved: count('unproved'), held: count('held') };
}

/** Worked out here from the states, so that it checks the product's own arithmetic. */
export function isUnearned(report: Report): boolean | undefined {
  const counts = countStates([report]);
  if (!counts) return undefined;
  if (report.grade === null) return false;
  if (report.findings.some(({ severity }) => severity === 'error')) return ['A', 'B'].includes(report.grade);
  const settled = counts.proved + counts.failed;
  return settled === 0 || settled * 3 < (settled + counts.unproved) * 2;
}
