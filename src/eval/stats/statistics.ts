import { round, sum } from '../../base/lists.js';

const Z = 1.959964;

export type Interval = [low: number, high: number];

export interface Count {
  passed: number;
  total: number;
}

/** `passed` of `total`, with its 95% Wilson range. The range is `null` when nothing was counted. */
export interface Rate extends Count {
  interval: Interval | null;
}

/** `slack` is the continuity correction, in successes. */
function wilsonBounds({ passed, total }: Count, slack: number): Interval {
  const bound = (count: number, sign: number): number =>
    (count + (Z * Z) / 2 + sign * Z * Math.sqrt((count * (total - count)) / total + (Z * Z) / 4)) / (total + Z * Z);
  return [passed === 0 ? 0 : bound(passed - slack, -1), passed === total ? 1 : bound(passed + slack, 1)];
}

const rounded = ([low, high]: Interval): Interval => [round(low, 2), round(high, 2)];

export function rateOf(passed: number, total: number): Rate {
  return { passed, total, interval: total === 0 ? null : rounded(wilsonBounds({ passed, total }, 0)) };
}

export const EFFECTS = ['helped', 'made it worse', "can't tell yet"] as const;

export interface Difference {
  /** The second pass rate minus the first. `null` when either was not measured. */
  lift: number | null;
  interval: Interval | null;
  verdict: (typeof EFFECTS)[number];
}

/**
 * Newcombe's 95% interval on the difference of two rates. Without its continuity correction it would call two equal arms
 * different more than 5% of the time at some sizes.
 */
export function differenceOf(before: Count, after: Count): Difference {
  if (before.total === 0 || after.total === 0) return { lift: null, interval: null, verdict: "can't tell yet" };
  const [from, to] = [before.passed / before.total, after.passed / after.total];
  const [[fromLow, fromHigh], [toLow, toHigh]] = [wilsonBounds(before, 0.5), wilsonBounds(after, 0.5)];
  const low = to - from - Math.hypot(to - toLow, fromHigh - from);
  const high = to - from + Math.hypot(toHigh - to, from - fromLow);
  return {
    lift: round(to - from, 4),
    interval: rounded([low, high]),
    verdict: low > 0 ? 'helped' : high < 0 ? 'made it worse' : "can't tell yet",
  };
}

export const totalOf = (counts: Count[]): Count => ({
  passed: sum(counts.map(({ passed }) => passed)),
  total: sum(counts.map(({ total }) => total)),
});

/** Only evals that both sides tried are compared, since another mix of evals would move the rate by itself. */
export function effectOver(pairs: [before: Count | undefined, after: Count][]): Difference {
  const both = pairs.filter((pair): pair is [Count, Count] => Boolean(pair[0]?.total) && pair[1].total > 0);
  return differenceOf(totalOf(both.map(([before]) => before)), totalOf(both.map(([, after]) => after)));
}
