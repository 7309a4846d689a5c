import { unique } from '../../base/lists.js';
import { bold, dim, type FormatOptions, Page } from '../../base/output/page.js';
import { listOf, plural } from '../../base/text.js';
import type { Forecast } from '../store/types.js';
import { durationText } from './rates.js';

/** What `eval --dry-run` prints. */
export function formatForecast(forecast: Forecast, options: FormatOptions = {}): string {
  const { evals, attempts, seconds, concurrency, brokered, warnings } = forecast;
  const page = new Page(options);
  const cells = evals.flatMap((one) => one.cells);
  const count = unique(cells.map(({ harness, environment }) => `${harness}\n${environment}`)).length;
  const together = durationText(seconds / Math.max(1, Math.min(concurrency, attempts)));
  const time = `~${durationText(seconds)} serial${concurrency > 1 ? ` (~${together} at concurrency ${concurrency})` : ''}`;
  page.line(
    bold('Plan'),
    `  ${plural(evals.length, 'eval')} · ${plural(count, 'cell')} · ${plural(attempts, 'attempt')} · ${time}`,
  );
  page.gap();
  const distinct = (list: typeof cells, key: 'harness' | 'environment'): string[] =>
    unique(list.map((cell) => cell[key]));
  const rows = evals.map(({ id, cells: own, runs }) => [
    id,
    ...[distinct(own, 'harness').length, distinct(own, 'environment').length, runs, runs * own.length].map(String),
  ]);
  page.table([['Eval', 'Harnesses', 'Environments', 'Runs', 'Attempts'].map(bold), ...rows], 'lrrrr');
  page.gap();
  const say = (label: string, items: string[]): void =>
    void (items.length > 0 && page.wrap(dim(label.padEnd(14)), listOf(items, 50)));
  say('Harnesses', distinct(cells, 'harness'));
  say(
    'Environments',
    unique(
      cells.map(({ environment, modes }) => (modes.length > 0 ? `${environment} (${modes.join(', ')})` : environment)),
    ),
  );
  say('Sandbox', unique(cells.flatMap(({ sandbox }) => sandbox ?? [])));
  for (const line of brokered) say('Brokered', [line]);
  for (const warning of warnings) page.wrap({ text: 'Warning'.padEnd(14), style: 'yellow' }, warning);
  return page.toString();
}
