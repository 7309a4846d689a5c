import { formatNumber, percent } from '../base/text.js';
import type { Rate } from '../eval/stats/statistics.js';
import type { CellSummary } from '../eval/stats/types.js';
import { type Budgets, DEFAULT_BUDGETS } from '../grade/rules/core/settings.js';
import type { Metrics, Report } from '../grade/score/types.js';
import { NO_TARGET } from './metric-text.js';
import { appCosts, cellLabel, type Measure, type MetricRow } from './metrics.js';

type Entry = [name: string, target: string, measures: Measure[], command: string];

/** Each cell as it was in the run before. */
type Earlier = Map<CellSummary, CellSummary>;

const TEST = 'mcp-assay test';
const EVAL = 'mcp-assay eval';

type Figure = Exclude<keyof Metrics, 'heaviestTools' | 'details'>;
type Bound = [side: 'at most' | 'at least', value: number];

function targetText(bound: Bound | null, unit: Measure['unit']): string {
  if (!bound) return NO_TARGET;
  const [side, value] = bound;
  if (unit !== 'share') return `${side} ${formatNumber(value)}`;
  return value === Number(side === 'at least') ? (value ? 'all' : 'zero') : `${side} ${percent(value)}`;
}

/** What stands behind each figure. */
function detailsOf({
  heaviestTools,
  modelTokens,
  details,
}: Metrics): Partial<Record<Figure, Pick<Measure, 'portion' | 'detail'>>> {
  const heaviest = heaviestTools.map(({ name, tokens }) => `${name} ${formatNumber(tokens)}`).join(', ');
  const ofListing = {
    toolListTokens: {
      detail: heaviest ? `a model sees ${formatNumber(modelTokens ?? 0)} of them; heaviest: ${heaviest}` : undefined,
    },
  };
  if (!details) return ofListing;
  const { fix, retry, ask, none } = details.errors;
  const sorted = `errors advise: fix ${fix}, retry ${retry}, ask ${ask}, nothing ${none}`;
  return {
    ...ofListing,
    defaultResponseTokens: { detail: `from ${details.largestResponse}` },
    errorTokens: { detail: `from ${details.largestError}` },
    duplicatePayload: { portion: details.duplicatePayload, detail: 'read tools send their data twice' },
    errorGuidance: { portion: details.errorGuidance, detail: sorted },
    annotationAccuracy: { portion: details.annotationAccuracy, detail: 'tools have annotations that hold' },
    selfNoise: { portion: details.selfNoise, detail: 'entries are our own calls' },
  };
}

function serverEntries(report: Report | null): Entry[] {
  const { metrics, budgets = DEFAULT_BUDGETS } = report ?? {};
  const details = metrics ? detailsOf(metrics) : {};
  const most = (budget: keyof Budgets): Bound => ['at most', budgets[budget]];
  const least = (budget: keyof Budgets): Bound => ['at least', budgets[budget]];
  const entry = (name: string, unit: Measure['unit'], figure: Figure, bound: Bound | null, advice = ''): Entry => {
    const value = metrics?.[figure] ?? null;
    const target = targetText(bound, unit);
    const met = bound && value !== null ? (bound[0] === 'at most' ? value <= bound[1] : value >= bound[1]) : null;
    const measures = value === null ? [] : [{ subject: null, unit, value, rate: null, met, ...details[figure] }];
    // Where test has run and found nothing to measure, running it again would not help.
    return [name, target, measures, report?.coverage.calls ? TEST + advice : TEST];
  };
  const once = (condition: string): string => `, once ${condition}`;
  const [answers, annotated] = [once('a read tool answers {}'), once('tools have annotations')];
  const duplicates = budgets.duplicatePayload < 1 ? most('duplicatePayload') : null;
  return [
    entry('Tool-list size', 'tokens', 'toolListTokens', null),
    entry('Instruction length', 'characters', 'instructionChars', most('instructionChars')),
    entry('Default response size', 'tokens', 'defaultResponseTokens', most('responseTokens'), answers),
    entry('Duplicate payload', 'share', 'duplicatePayload', duplicates, ' --arg NAME=VALUE'),
    entry('Error size', 'tokens', 'errorTokens', most('errorTokens'), once('a read tool takes input')),
    entry('Error guidance', 'share', 'errorGuidance', least('errorGuidance'), once('a read tool takes input')),
    entry('Annotation accuracy', 'share', 'annotationAccuracy', least('annotationAccuracy'), annotated),
    entry('Self-noise', 'share', 'selfNoise', most('selfNoise'), ', if the server has a feed or a log'),
  ];
}

function agentEntries(
  apps: Report | null,
  cells: CellSummary[],
  earlier: Earlier,
): Record<'behaviour' | 'outcome', Entry[]> {
  const rates = (pick: (cell: CellSummary) => Rate, wanted: 0 | 1): Measure[] =>
    cells.flatMap((cell): Measure[] => {
      const { passed, total, interval } = pick(cell);
      const [value, rate] = [passed / total, { passed, total, interval }];
      const met = cell.scripted ? null : value === wanted;
      return total === 0 ? [] : [{ subject: cellLabel(cell, cells), unit: 'rate', value, rate, met }];
    });
  const figures = (
    unit: Measure['unit'],
    key: 'upFrontTokens' | 'tokensPerTask' | 'costPerSuccess',
    suffix = '',
  ): Measure[] =>
    cells.flatMap((cell) => {
      const [value, before] = [cell.metrics[key] ?? null, earlier.get(cell)?.metrics[key] ?? undefined];
      return value === null
        ? []
        : { subject: cellLabel(cell, cells) + suffix, unit, value, rate: null, met: null, before };
    });
  const withModel = `${EVAL} --harness claude-code`;
  const behaviour: Entry[] = [
    [
      'Up-front cost',
      NO_TARGET,
      [
        ...appCosts(apps).map((cost): Measure => ({ ...cost, unit: 'tokens', rate: null, met: null })),
        ...figures('tokens', 'upFrontTokens'),
      ],
      'mcp-assay apps',
    ],
    ['Discovery rate', 'every run', rates(({ metrics }) => metrics.discovery, 1), EVAL],
    [
      'Right first call',
      'every run',
      rates(({ metrics }) => metrics.rightFirstCall, 1),
      `${EVAL}, with a first call in each job`,
    ],
    ['Unusable results', 'zero', rates(({ metrics }) => metrics.unusableResults, 0), withModel],
    ['Repeat calls', 'zero', rates(({ metrics }) => metrics.repeatCalls, 0), EVAL],
  ];
  const outcome: Entry[] = [
    ['Task pass rate', 'every run', rates((cell) => cell, 1), EVAL],
    [
      'Tokens per task',
      'falling',
      [...figures('tokens', 'tokensPerTask'), ...figures('dollars', 'costPerSuccess', ', per success')],
      withModel,
    ],
  ];
  return { behaviour, outcome };
}

/** The 15 metrics, in their three layers. */
export function metricRows(
  test: Report | null,
  apps: Report | null,
  cells: CellSummary[],
  earlier: Earlier,
): MetricRow[] {
  const { behaviour, outcome } = agentEntries(apps, cells, earlier);
  const inLayer = (layer: MetricRow['layer'], entries: Entry[]): Omit<MetricRow, 'number'>[] =>
    entries.map(([name, target, measures, command]) => ({ layer, name, target, measures, command }));
  const rows = [...inLayer(1, serverEntries(test)), ...inLayer(2, behaviour), ...inLayer(3, outcome)];
  return rows.map((row, index) => ({ number: index + 1, ...row }));
}
