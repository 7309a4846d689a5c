import { bold, dim, type Page, type TableCell } from '../../base/output/page.js';
import { formatNumber, percent, plural } from '../../base/text.js';
import type { Report } from '../score/types.js';

interface MetricLine {
  title: string;
  /** For the one-line summary, where `%s` stands for the value. */
  brief: string;
  value: number | null;
  budget: number;
  format: (value: number) => string;
  /** Whether the budget is a floor. */
  atLeast?: boolean;
}

function rowsOf({ metrics, budgets }: Report): MetricLine[] {
  const tokens = (value: number): string => plural(value, 'token');
  const characters = (value: number): string => plural(value, 'character');
  return [
    {
      title: 'Listing, as a model sees it',
      brief: 'listing %s',
      value: metrics.modelTokens,
      budget: budgets.listingTokens,
      format: tokens,
    },
    {
      title: 'Instructions',
      brief: 'instructions %s',
      value: metrics.instructionChars,
      budget: budgets.instructionChars,
      format: characters,
    },
    {
      title: 'Largest default response',
      brief: 'largest default response %s',
      value: metrics.defaultResponseTokens,
      budget: budgets.responseTokens,
      format: tokens,
    },
    {
      title: 'Read tools that send data twice',
      brief: '%s of read tools send data twice',
      value: metrics.duplicatePayload,
      budget: budgets.duplicatePayload,
      format: percent,
    },
    {
      title: 'Largest error',
      brief: 'largest error %s',
      value: metrics.errorTokens,
      budget: budgets.errorTokens,
      format: tokens,
    },
    {
      title: 'Errors that say what to do',
      brief: '%s of errors say what to do',
      value: metrics.errorGuidance,
      budget: budgets.errorGuidance,
      format: percent,
      atLeast: true,
    },
    {
      title: 'Annotations that hold',
      brief: '%s of annotations hold',
      value: metrics.annotationAccuracy,
      budget: budgets.annotationAccuracy,
      format: percent,
      atLeast: true,
    },
    {
      title: 'Own calls in feeds',
      brief: '%s of feeds is own calls',
      value: metrics.selfNoise,
      budget: budgets.selfNoise,
      format: percent,
    },
  ];
}

const missesBudget = ({ value, budget, atLeast }: MetricLine): boolean =>
  value !== null && (atLeast ? value < budget : value > budget);

/** The sizes that every agent pays, and any other metric that misses its budget. */
export function costSummary(report: Report): string {
  const shown = rowsOf(report).filter(
    (row) => row.value !== null && (missesBudget(row) || (row.format !== percent && row.value > 0)),
  );
  return shown.map((row) => row.brief.replace('%s', row.format(row.value ?? 0))).join(', ');
}

const budgetText = (row: MetricLine): string => `${row.atLeast ? 'at least' : 'at most'} ${row.format(row.budget)}`;

export function metricCells(report: Report): string[][] {
  return rowsOf(report).map((row) => [
    row.title,
    row.value === null ? 'not measured' : row.format(row.value),
    budgetText(row) + (missesBudget(row) ? ' (missed)' : ''),
  ]);
}

export function writeMetrics(page: Page, report: Report): void {
  const rows = rowsOf(report).map((row): TableCell[] => [
    row.title,
    row.value === null
      ? dim('not measured')
      : { text: row.format(row.value), style: missesBudget(row) ? 'yellow' : undefined },
    dim(budgetText(row)),
    missesBudget(row) ? { text: 'missed', style: 'yellow' } : '',
  ]);
  page.table([[bold('Metric'), bold('Value'), bold('Budget')], ...rows], 'lrll');
  const { toolListTokens, heaviestTools } = report.metrics;
  const heaviest = heaviestTools.map(({ name, tokens }) => `${name} ${formatNumber(tokens)}`).join(', ');
  if (toolListTokens !== null)
    page.wrap('', `The whole listing has ${plural(toolListTokens, 'token')}. Heaviest: ${heaviest}.`, 'dim');
}
