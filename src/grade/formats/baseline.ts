import { formatNumber, percent } from '../../base/text.js';
import type { Comparison } from '../score/types.js';

const SHARES = ['score', 'duplicatePayload', 'errorGuidance', 'annotationAccuracy', 'selfNoise'];

export const isAdded = (baseline: Comparison | null, key: string): boolean =>
  baseline?.added.some((finding) => finding.key === key) ?? false;

export function baselineSummary({ added, fixed, lost }: Comparison): string {
  return `${added.length} new, ${fixed.length} gone${lost?.length ? `, ${lost.length} no longer shown to work` : ''}.`;
}

/** Each figure that moved: its name, its value before, and now. */
export function movedMetrics({ figures }: Comparison): string[][] {
  const show = (name: string, value: number | null): string => {
    if (value === null) return 'not measured';
    return SHARES.includes(name) ? percent(value) : name === 'quality' ? value.toFixed(1) : formatNumber(value);
  };
  return figures
    .filter(({ before, after }) => before !== after)
    .map(({ name, before, after }) => [name, show(name, before), show(name, after)]);
}
