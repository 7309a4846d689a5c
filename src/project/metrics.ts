import { compareRanks, uniqueBy } from '../base/lists.js';
import { harnessText, marksOf } from '../eval/formats/rates.js';
import type { Rate } from '../eval/stats/statistics.js';
import type { CellSummary, HabitCount, RunSummary } from '../eval/stats/types.js';
import { titleAmong } from '../grade/infer/apps/app-results.js';
import { harmRank } from '../grade/score/ranking.js';
import type { Finding, Portion, Report } from '../grade/score/types.js';

export const UNITS = ['tokens', 'characters', 'share', 'rate', 'dollars'] as const;

export interface Measure {
  /** The app or the cell. `null` for the server itself. */
  subject: string | null;
  unit: (typeof UNITS)[number];
  value: number;
  rate: Rate | null;
  /** `null` for a figure that has no target. */
  met: boolean | null;
  /** For a share: how many of how many. */
  portion?: Portion;
  /** The same figure in the run before, of the same jobs. */
  before?: number;
  /** What stands behind it, such as the heaviest tools. */
  detail?: string;
}

export interface MetricRow {
  number: number;
  layer: 1 | 2 | 3;
  name: string;
  target: string;
  /** Empty when it was not measured. */
  measures: Measure[];
  /** What would measure it. */
  command: string;
}

/** This failure rate, because of this behaviour, because of this finding. */
export interface Reading {
  subject: string;
  failed: Rate['total'];
  total: number;
  causes: (HabitCount & {
    finding: Suspect | null;
    /** The same for a tool that should have been called. */
    passedOverFinding?: Suspect | null;
    /** Where an app's search does not put such a tool first, in words. */
    searches?: { tool: string; text: string }[];
  })[];
}

type Suspect = Pick<Finding, 'key' | 'message' | 'fix'>;

export interface Scorecard extends Pick<Report, 'format' | 'grade' | 'score' | 'quality' | 'incomplete'> {
  server: Report['server'] | null;
  /** What the grade rests on. */
  coverage: Report['coverage'] | null;
  /** When each result that it joins was made. */
  sources: { test: string | null; apps: string | null; eval: string | null };
  /** Results that were left out or are out of date, and why. */
  notes: string[];
  metrics: MetricRow[];
  readings: Reading[];
  findings: Finding[];
}

export function cellLabel(cell: CellSummary, all: CellSummary[]): string {
  const marks = marksOf(cell);
  const place = all.some((other) => other.environment !== cell.environment) ? ` in ${cell.environment}` : '';
  return `${harnessText(cell)}${place}${marks.length > 0 ? ` (${marks.join(', ')})` : ''}`;
}

export const measuredCells = (run: RunSummary | null): CellSummary[] =>
  run?.cells.filter(({ role }) => role !== 'baseline') ?? [];

export const joinedFindings = (test: Report | null, apps: Report | null): Finding[] => {
  const all = [...(apps?.findings.filter(({ measuredBy }) => measuredBy === 'apps') ?? []), ...(test?.findings ?? [])];
  return uniqueBy(all, ({ key }) => key).sort((a, b) =>
    compareRanks(harmRank(a.rule, a.severity), harmRank(b.rule, b.severity)),
  );
};

export const appCosts = (apps: Report | null): { subject: string; value: number }[] =>
  (apps?.apps ?? []).flatMap((app) =>
    app.upFrontTokens === null
      ? []
      : { subject: `${titleAmong(app, [])} ${app.version ?? ''}`.trim(), value: app.upFrontTokens },
  );
