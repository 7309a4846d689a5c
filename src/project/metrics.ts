import { compareRanks, uniqueBy } from '../base/lists.js';
import { harnessText, marksOf } from '../eval/formats/rates.js';
import type { Rate } from '../eval/stats/statistics.js';
import type { CellSummary, Habit, RunSummary } from '../eval/stats/types.js';
import { titleAmong } from '../grade/infer/apps/app-results.js';
import { isAmong } from '../grade/rules/findings.js';
import type { RuleId } from '../grade/rules/index.js';
import { harmRank } from '../grade/score/ranking.js';
import type { Finding, Report } from '../grade/score/types.js';

export const UNITS = ['tokens', 'characters', 'share', 'rate', 'dollars'] as const;

export interface Measure {
  /** The app or the cell. `null` for the server itself. */
  subject: string | null;
  unit: (typeof UNITS)[number];
  value: number;
  rate: Rate | null;
  /** `null` for a figure that has no target. */
  met: boolean | null;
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
  causes: {
    habit: Habit;
    failures: number;
    tools: string[];
    finding: Pick<Finding, 'key' | 'message' | 'fix'> | null;
  }[];
}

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

/** For each habit, the rules whose findings could explain it, the likeliest first. */
const SUSPECTS: Record<Habit, RuleId[]> = {
  'missed the server': [
    'app-server-lost',
    'app-tool-lost',
    'input-name-refused',
    'app-instructions-cut',
    'listing-too-large',
    'tool-count-high',
    'description-missing',
    'description-without-purpose',
  ],
  'began with the wrong call': [
    'app-tool-lost',
    'tools-alike',
    'description-missing',
    'description-without-purpose',
    'description-repeats-name',
    'input-undescribed',
    'optional-input-required',
  ],
  'got an unusable result': [
    'result-too-large',
    'app-result-lost',
    'app-result-cut',
    'output-schema-broken',
    'result-half-empty',
    'error-too-large',
  ],
  'repeated a call': [
    'app-result-lost',
    'app-result-half',
    'result-half-empty',
    'failure-as-success',
    'error-unhelpful',
    'optional-input-required',
    'call-timeout',
  ],
};

/** An agent cannot call a tool that it never sees, so these count whichever tools it called. */
const HIDES_A_TOOL: RuleId[] = ['app-tool-lost'];

function suspectFor(habit: Habit, tools: string[], findings: Finding[]): Finding | undefined {
  const concerns = (finding: Finding): boolean =>
    tools.length === 0 ||
    finding.tools.length === 0 ||
    isAmong(HIDES_A_TOOL, finding.rule) ||
    finding.tools.some((tool) => tools.includes(tool));
  return SUSPECTS[habit].flatMap((rule) => findings.filter((finding) => finding.rule === rule && concerns(finding)))[0];
}

export function cellLabel(cell: CellSummary, all: CellSummary[]): string {
  const marks = marksOf(cell);
  const place = all.some((other) => other.environment !== cell.environment) ? ` in ${cell.environment}` : '';
  return `${harnessText(cell)}${place}${marks.length > 0 ? ` (${marks.join(', ')})` : ''}`;
}

export function readingsOf(cells: CellSummary[], findings: Finding[]): Reading[] {
  return cells
    .filter(({ passed, total }) => passed < total)
    .sort((a, b) => a.passed / a.total - b.passed / b.total)
    .map((cell) => ({
      subject: cellLabel(cell, cells),
      failed: cell.total - cell.passed,
      total: cell.total,
      causes: cell.habits.map((one) => {
        const suspect = suspectFor(one.habit, one.tools, findings);
        return { ...one, finding: suspect ? { key: suspect.key, message: suspect.message, fix: suspect.fix } : null };
      }),
    }));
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
