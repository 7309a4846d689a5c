import { formatNumber, listOf } from '../../base/text.js';
import type { Rate } from '../stats/statistics.js';
import type { CellSummary, Effect, RunSummary } from '../stats/types.js';

const points = (share: number): number => Math.round(share * 100);
const signed = (share: number): string => `${points(share) > 0 ? '+' : ''}${points(share)}`;

export const rangeText = ({ interval }: Rate): string =>
  interval ? `${points(interval[0])}–${points(interval[1])}%` : '';

/** "72/80 (81–95%)", or a dash when nothing was counted. */
export const rateText = (rate: Rate): string =>
  rate.total === 0 ? '-' : `${rate.passed}/${rate.total} (${rangeText(rate)})`;

export const dollars = (amount: number): string =>
  `$${amount >= 100 ? formatNumber(amount) : amount.toFixed(amount >= 0.1 || amount === 0 ? 2 : 4)}`;

export function durationText(seconds: number): string {
  const whole = Math.max(1, Math.round(seconds));
  if (whole < 60) return `${whole}s`;
  const [large, small, units] =
    whole < 3600 ? [whole / 60, whole % 60, 'ms'] : [whole / 3600, (whole % 3600) / 60, 'hm'];
  return `${Math.floor(large)}${units[0]} ${String(Math.floor(small)).padStart(2, '0')}${units[1]}`;
}

export function effectText({ verdict, lift, interval, against }: Effect): string {
  if (lift === null || !interval)
    return `${verdict} (${against ? `no attempts to compare with ${against}` : 'its baseline was not run'})`;
  return `${verdict} (${signed(lift)} points against ${against}, 95% range ${signed(interval[0])} to ${signed(interval[1])})`;
}

/** A result that no real server or model gave is marked wherever it is shown. */
export const marksOf = ({ modes, scripted }: { modes: string[]; scripted?: boolean }): string[] => [
  ...modes.filter((mode) => mode === 'mock' || mode === 'dry'),
  ...(scripted ? ['scripted'] : []),
];

export function environmentText({ environment, modes }: Pick<CellSummary, 'environment' | 'modes'>): string {
  const marks = marksOf({ modes });
  return marks.length > 0 ? `${environment} (${marks.join(', ')})` : environment;
}

export const harnessText = ({ harness, version }: Pick<CellSummary, 'harness' | 'version'>): string =>
  version && !harness.includes(version) ? `${harness} ${version}` : harness;

/** A run's cost, with whatever it leaves out. Empty for a run of scripts. */
export function spentText({ spent, uncounted = [] }: Pick<RunSummary, 'spent' | 'uncounted'>): string {
  if (uncounted.length === 0) return spent === null ? '' : spent === 0 ? 'no cost' : dollars(spent);
  return spent ? `${dollars(spent)} without ${listOf(uncounted, 10)}` : 'cost not known';
}
