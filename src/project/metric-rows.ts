import { formatNumber, percent } from '../base/text.js';
import type { Rate } from '../eval/stats/statistics.js';
import type { CellSummary } from '../eval/stats/types.js';
import { DEFAULT_BUDGETS } from '../grade/rules/core/settings.js';
import type { Report } from '../grade/score/types.js';
import { appCosts, cellLabel, type Measure, type MetricRow } from './metrics.js';

type Entry = [name: string, target: string, measures: Measure[], command: string];

const TEST = 'mcp-assay test';
const EVAL = 'mcp-assay eval';

function serverEntries(report: Report | null): Entry[] {
  const { metrics, budgets = DEFAULT_BUDGETS } = report ?? {};
  const entry = (
    name: string,
    unit: Measure['unit'],
    value: number | null | undefined,
    bound: ['at most' | 'at least', number] | null,
    none: string,
  ): Entry => {
    const target = bound ? `${bound[0]} ${unit === 'share' ? percent(bound[1]) : formatNumber(bound[1])}` : 'know it';
    const met = bound && value != null ? (bound[0] === 'at most' ? value <= bound[1] : value >= bound[1]) : null;
    // Where test has run and found nothing to measure, running it again would not help.
    return [
      name,
      target,
      value == null ? [] : [{ subject: null, unit, value, rate: null, met }],
      report?.coverage.calls ? none : TEST,
    ];
  };
  const withValues = `${TEST} --arg NAME=VALUE`;
  return [
    entry('Tool-list size', 'tokens', metrics?.toolListTokens, null, TEST),
    entry('Instruction length', 'characters', metrics?.instructionChars, ['at most', budgets.instructionChars], TEST),
    entry(
      'Default response size',
      'tokens',
      metrics?.defaultResponseTokens,
      ['at most', budgets.responseTokens],
      `${TEST}, once a read tool answers {}`,
    ),
    entry(
      'Duplicate payload',
      'share',
      metrics?.duplicatePayload,
      budgets.duplicatePayload < 1 ? ['at most', budgets.duplicatePayload] : null,
      withValues,
    ),
    entry(
      'Error size',
      'tokens',
      metrics?.errorTokens,
      ['at most', budgets.errorTokens],
      `${TEST}, once a read tool takes input`,
    ),
    entry(
      'Error guidance',
      'share',
      metrics?.errorGuidance,
      ['at least', budgets.errorGuidance],
      `${TEST}, once a read tool takes input`,
    ),
    entry(
      'Annotation accuracy',
      'share',
      metrics?.annotationAccuracy,
      ['at least', budgets.annotationAccuracy],
      `${TEST}, once tools have annotations`,
    ),
    entry(
      'Self-noise',
      'share',
      metrics?.selfNoise,
      ['at most', budgets.selfNoise],
      `${TEST}, if the server has a feed or a log`,
    ),
  ];
}

function agentEntries(apps: Report | null, cells: CellSummary[]): Entry[] {
  const rates = (pick: (cell: CellSummary) => Rate, wanted: 0 | 1): Measure[] =>
    cells.flatMap((cell): Measure[] => {
      const { passed, total, interval } = pick(cell);
      return total === 0
        ? []
        : [
            {
              subject: cellLabel(cell, cells),
              unit: 'rate',
              value: passed / total,
              rate: { passed, total, interval },
              met: cell.scripted ? null : passed / total === wanted,
            },
          ];
    });
  const figures = (unit: Measure['unit'], key: 'tokensPerTask' | 'costPerSuccess', suffix = ''): Measure[] =>
    cells.flatMap((cell) =>
      [cell.metrics[key]].flatMap((value) =>
        value === null ? [] : { subject: cellLabel(cell, cells) + suffix, unit, value, rate: null, met: null },
      ),
    );
  const withModel = `${EVAL} --harness claude-code`;
  return [
    [
      'Up-front cost',
      'know it',
      appCosts(apps).map((cost) => ({ ...cost, unit: 'tokens', rate: null, met: null })),
      'mcp-assay apps',
    ],
    ['Discovery rate', 'every run', rates(({ metrics }) => metrics.discovery, 1), EVAL],
    [
      'Right first call',
      'every run',
      rates(({ metrics }) => metrics.rightFirstCall, 1),
      `${EVAL}, with a first call in each job`,
    ],
    ['Unusable results', 'none', rates(({ metrics }) => metrics.unusableResults, 0), withModel],
    ['Repeat calls', 'none', rates(({ metrics }) => metrics.repeatCalls, 0), EVAL],
    ['Task pass rate', 'every run', rates((cell) => cell, 1), EVAL],
    [
      'Tokens per task',
      'falling',
      [...figures('tokens', 'tokensPerTask'), ...figures('dollars', 'costPerSuccess', ', per success')],
      withModel,
    ],
  ];
}

/** The 15 metrics, in their three layers. */
export function metricRows(test: Report | null, apps: Report | null, cells: CellSummary[]): MetricRow[] {
  return [...serverEntries(test), ...agentEntries(apps, cells)].map(([name, target, measures, command], index) => ({
    number: index + 1,
    layer: index < 8 ? 1 : index < 13 ? 2 : 3,
    name,
    target,
    measures,
    command,
  }));
}
