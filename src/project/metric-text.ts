import { unique } from '../base/lists.js';
import { listOf, percent, plural } from '../base/text.js';
import { dollars, rangeText } from '../eval/formats/rates.js';
import type { Measure, Reading, Scorecard } from './metrics.js';

export const LAYER_TITLES = { 1: 'Server checks', 2: 'Agent behaviour', 3: 'Outcome and cost' } as const;

export const NO_TARGET = 'no target';

/** Each result that a scorecard joins, by the command that made it. */
export const sourcesOf = ({ sources, coverage }: Scorecard): [command: string, at: string][] =>
  Object.entries(sources).flatMap(([kind, at]) =>
    at ? [[kind === 'test' && !coverage?.calls ? 'lint' : kind, at] as [string, string]] : [],
  );

export function measureText({ unit, value, rate, portion }: Measure): string {
  if (rate) return `${rate.passed} of ${rate.total} (${rangeText(rate)})`;
  if (portion) return `${portion.count} of ${portion.total}`;
  if (unit === 'share') return percent(value);
  return unit === 'dollars' ? dollars(value) : plural(value, unit.slice(0, -1));
}

/** Whose figure it is, what stands behind it, and what it was before. */
export function measureNote(measure: Measure): string {
  const { subject, detail, before } = measure;
  const was = before === undefined ? null : `last run: ${measureText({ ...measure, value: before })}`;
  return [subject, detail, was].filter(Boolean).join('; ');
}

/** What the failed attempts did, and then each likely cause of that. */
export function causeTexts(cause: Reading['causes'][number]): [deed: string, ...causes: string[]] {
  const { habit, failures, tools, passedOver = [], finding, passedOverFinding = null, searches = [] } = cause;
  const swaps = passedOver.flatMap(({ tool, chosen }) => (chosen ? `${chosen} in place of ${tool}` : []));
  const needed = listOf(unique(passedOver.flatMap(({ tool, chosen }) => (chosen ? [] : tool))));
  const others = tools.filter((tool) => !passedOver.some(({ chosen }) => chosen === tool));
  const named = listOf(unique([...swaps, ...others, ...(needed ? [`it needed ${needed}`] : [])]));
  const suspects = [passedOverFinding, finding].filter((suspect) => suspect !== null);
  return [
    `in ${failures} of them it ${habit}${named && ` (${named})`}`,
    ...searches.map(({ text }) => text),
    ...suspects.map(({ message, key, fix }) => `${message} (${key}) Fix: ${fix}`),
  ];
}
