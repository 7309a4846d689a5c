import { type Cell, printList, printTable } from './print.js';
import type { Result } from './results.js';
import { countStates, isUnearned, STATES } from './states.js';
import type { FieldServer } from './types.js';

export type Outcome = Partial<Result> & { server: FieldServer };

const HEADINGS = ['Tools', 'Proved', 'Failed', 'Unproved', 'Held', 'Share', 'Letter', 'Unearned'];
const EFFECT_HEADINGS = ['Data changed', 'New records', 'New files', 'Seconds'];
const EXAMPLES = 5;

const sum = (numbers: number[]): number => numbers.reduce((total, one) => total + one, 0);

/** One letter, or how many there are of each. */
function letters(grades: (string | null)[]): Cell {
  const names = grades.map((grade) => grade ?? 'none').sort();
  if (names.length < 2) return names[0];
  return [...new Set(names)].map((name) => `${names.filter((one) => one === name).length} ${name}`).join(', ');
}

function row(title: string, outcomes: Outcome[]): Cell[] {
  const reports = outcomes.flatMap(({ report }) => report ?? []);
  const records = outcomes.flatMap(({ record }) => record ?? []);
  const counts = reports.length > 0 ? countStates(reports) : undefined;
  const notHeld = counts ? counts.proved + counts.failed + counts.unproved : 0;
  const effects = (['changed', 'newRecords', 'newFiles'] as const).map((key) =>
    records.length > 0 ? sum(records.map((record) => record[key].length)) : undefined,
  );
  return [
    title,
    reports.length > 0 ? sum(reports.map(({ tools }) => tools.length)) : undefined,
    ...STATES.map((state) => counts?.[state]),
    counts && notHeld > 0 ? `${Math.round((100 * counts.proved) / notHeld)}%` : undefined,
    letters(reports.map(({ grade }) => grade)),
    counts && reports.filter(isUnearned).length,
    ...effects,
    Math.round(sum(records.map(({ seconds }) => seconds))),
  ];
}

/** What one mode showed of the tools, and what it did to the data. */
export function printTools(title: string, outcomes: Outcome[], detailed: boolean): void {
  const nameOf = ({ server }: Outcome): string => `${server.name}${server.lacksBackend ? ' (no back end)' : ''}`;
  const backed = outcomes.filter(({ server }) => !server.lacksBackend);
  printTable([
    [title, ...HEADINGS, ...EFFECT_HEADINGS],
    ...(detailed ? outcomes.map((one) => row(nameOf(one), [one])) : []),
    row(`all ${outcomes.length}`, outcomes),
    ...(backed.length < outcomes.length ? [row(`the ${backed.length} with a back end`, backed)] : []),
  ]);
  if (!detailed) return;
  printList(
    `Data changed (at most ${EXAMPLES} for each server; run.json has all)`,
    outcomes.flatMap(
      ({ server, record }) => record?.changed.slice(0, EXAMPLES).map((one) => `${server.name}: ${one}`) ?? [],
    ),
  );
}
