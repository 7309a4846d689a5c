import { join } from 'node:path';
import { groupBy, sum, unique, uniqueBy } from '../../base/lists.js';
import { bold, dim, type FormatOptions, Page, type Style, type TableCell } from '../../base/output/page.js';
import { excerpt, formatNumber, listOf, plural, shellQuote } from '../../base/text.js';
import { missingShards } from '../stats/gates.js';
import type { Rate } from '../stats/statistics.js';
import type { CellSummary, EvalSummary, RunSummary } from '../stats/types.js';
import { dollars, effectText, environmentText, harnessText, rangeText, rateText, spentText } from './rates.js';

const VERDICT_STYLES: Record<string, Style> = { pass: 'green', flaky: 'yellow', fail: 'red' };
const VERDICT_ORDER = ['fail', 'flaky', null, 'pass'];
const SHOWN_EVALS = 12;
const SHOWN_REASONS = 3;
const UNMEASURED = dim('-');

const rateCell = (rate: Rate): TableCell => (rate.total === 0 ? UNMEASURED : rateText(rate));
const tokensCell = (tokens: number | null): TableCell => (tokens === null ? UNMEASURED : formatNumber(tokens));
const countCell = (count: number): TableCell => (count === 0 ? UNMEASURED : String(count));

const ROWS: [title: string, cell: (cell: CellSummary) => TableCell][] = [
  ['Environment', environmentText],
  ['Model', ({ model }) => model ?? UNMEASURED],
  ['Passed', (cell) => (cell.total === 0 ? { text: 'not measured', style: 'yellow' } : bold(rateText(cell)))],
  ['Found the server', ({ metrics }) => rateCell(metrics.discovery)],
  ['Right first call', ({ metrics }) => rateCell(metrics.rightFirstCall)],
  ['Unusable result', ({ metrics }) => rateCell(metrics.unusableResults)],
  ['Repeated a call', ({ metrics }) => rateCell(metrics.repeatCalls)],
  ['Up-front tokens', ({ metrics }) => tokensCell(metrics.upFrontTokens ?? null)],
  ['Tokens per task', ({ metrics }) => tokensCell(metrics.tokensPerTask)],
  [
    'Cost per success',
    ({ metrics: { costPerSuccess } }) => (costPerSuccess === null ? UNMEASURED : dollars(costPerSuccess)),
  ],
  ['Writes refused', ({ refusedWrites }) => countCell(refusedWrites)],
  ['Set-up failures', ({ setupFailures }) => countCell(setupFailures)],
  ['Answer changed', ({ moved }) => countCell(moved)],
  ['Overturned', ({ overturned }) => countCell(overturned)],
];

/** The cells side by side. A row that says nothing of any is left out. */
export function cellRows(cells: CellSummary[]): TableCell[][] {
  const rows = ROWS.map(([title, pick]) => [title, ...cells.map(pick)]).filter(([, ...row]) =>
    row.some((cell) => cell !== UNMEASURED),
  );
  return [['', ...cells.map((cell) => bold(harnessText(cell)))], ...rows];
}

const isOf =
  (cell: Pick<CellSummary, 'harness' | 'environment'>) =>
  (other: typeof cell): boolean =>
    cell.harness === other.harness && cell.environment === other.environment;

/** Without the baselines, which are meant to fail. */
export const judgedEvals = ({ evals, cells }: RunSummary): EvalSummary[] =>
  evals.filter((one) => cells.find(isOf(one))?.role !== 'baseline');

export function placeText(one: Pick<CellSummary, 'harness' | 'environment'>, { cells }: RunSummary): string {
  return `${one.harness} in ${environmentText(cells.find(isOf(one)) ?? { ...one, modes: [] })}`;
}

/** What is missing from a run, and what was not counted. */
export function runNotes(summary: RunSummary): [label: string, text: string][] {
  const { planned, finished, setupFailures, effects, since, shards, cells, spent, maxCost } = summary;
  const isOverBudget = maxCost !== null && (spent ?? 0) >= maxCost;
  const missing = missingShards(summary).map(String);
  const notes: [string, string][] = [];
  for (const effect of effects) notes.push(['Effect', `${placeText(effect, summary)}: ${effectText(effect)}`]);
  for (const effect of since ?? []) notes.push(['Change', `${placeText(effect, summary)}: ${effectText(effect)}`]);
  for (const [reason, group] of groupBy(setupFailures, (failure) => failure.reason))
    notes.push([
      'Set-up',
      `${plural(sum(group.map(({ attempts }) => attempts)), 'attempt')} of ${listOf(group.map(({ harness }) => harness))}, not counted: ${reason}`,
    ]);
  for (const failure of summary.teardownFailures?.slice(0, SHOWN_REASONS) ?? [])
    notes.push(['Teardown', `Data may be left behind. ${failure}`]);
  if (finished < planned)
    notes.push([
      'Unfinished',
      `${plural(planned - finished, 'attempt')}. ` +
        (isOverBudget
          ? `The budget of ${dollars(maxCost)} is spent. Go on with --resume and a higher --max-cost.`
          : 'Go on with eval --resume.'),
    ]);
  if (summary.uncounted?.length)
    notes.push([
      'Cost',
      `That of ${listOf(summary.uncounted, 10)} is not known. --price gives a model's price, where its API counts tokens.`,
    ]);
  const hosts = unique(cells.flatMap(({ refusedHosts }) => refusedHosts));
  if (hosts.length > 0) notes.push(['Refused', `requests to ${listOf(hosts, 5)}, by the egress policy`]);
  if (shards)
    notes.push([
      'Shards',
      `This is shard ${listOf(shards.held.map(String), 20)} of ${shards.of}. ` +
        `Missing: ${listOf(missing, 20) || 'none'}. merge joins shards and applies the gates.`,
    ]);
  return notes;
}

/** A run as the CLI prints it: the evals, worst first, and then the cells. */
export function formatRun(summary: RunSummary, options: FormatOptions = {}): string {
  const page = new Page(options);
  const { cells, finished, directory } = summary;
  const judged = judgedEvals(summary).toSorted(
    (a, b) => VERDICT_ORDER.indexOf(a.verdict) - VERDICT_ORDER.indexOf(b.verdict),
  );
  const shown = options.verbose ? judged : judged.slice(0, SHOWN_EVALS);
  const rows = shown.map((one): TableCell[] => [
    { text: one.verdict ?? '-', style: VERDICT_STYLES[one.verdict ?? ''] },
    excerpt(one.title, Math.max(20, page.width - 55)),
    placeText(one, summary),
    one.total === 0 ? '' : `${one.passed} of ${one.total}`,
    dim(rangeText(one)),
  ]);
  page.table(rows, 'lllrl');
  if (shown.length < judged.length) page.line(dim(`--verbose shows ${judged.length - shown.length} more.`));
  page.grid(cellRows(cells), 20);
  page.gap();
  const reasons = uniqueBy(
    judged.filter(({ reason }) => reason !== null),
    ({ id }) => id,
  );
  for (const { title, reason, harness } of options.verbose ? reasons : reasons.slice(0, SHOWN_REASONS))
    page.wrap(dim('Failed'.padEnd(12)), `${title}, on ${harness}: ${excerpt(reason ?? '', 240)}`);
  for (const [label, text] of runNotes(summary)) page.wrap(dim(label.padEnd(12)), text);
  page.gap();
  const tally = (['pass', 'flaky', 'fail'] as const)
    .map((verdict) => [judged.filter((one) => one.verdict === verdict).length, verdict] as const)
    .filter(([count]) => count > 0);
  page.line(
    [tally.map((pair) => pair.join(' ')).join(', '), plural(finished, 'attempt'), spentText(summary)]
      .filter(Boolean)
      .join(' · '),
  );
  page.line(dim(`Results in ${join(directory, 'summary.md')}`));
  if (reasons.length > 0)
    page.line(
      dim(
        `Read the failures with mcp-assay review${/\.mcp-assay[\\/]runs/.test(directory) ? '' : ` --run ${shellQuote(directory)}`}`,
      ),
    );
  return page.toString();
}
