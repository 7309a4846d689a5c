import { type Cell, printList, printTable } from './print.js';
import type { Tally } from './tally.js';

type Column = [heading: string, lines: (tally: Tally) => string[], listedAs?: string];

const COLUMNS: Column[] = [
  ['Known faults', ({ faults }) => Object.values(faults).flat()],
  ['found', ({ faults }) => faults.found],
  ['as a note', ({ faults }) => faults.noted, 'Known faults that got only a note'],
  ['missed', ({ faults }) => faults.missed, 'Known faults that were missed'],
  ['Errors: true', ({ error }) => error.true],
  ['false', ({ error }) => error.false, 'False errors'],
  ['no label', ({ error }) => error.unlabelled, 'Errors with no label'],
  ['Warnings: true', ({ warning }) => warning.true],
  ['false', ({ warning }) => warning.false, 'False warnings'],
  ['no label', ({ warning }) => warning.unlabelled, 'Warnings with no label'],
];

/** How the findings compare with the labels. Takes a tally for each server's name. */
export function printFindings(title: string, tallies: [string, Tally][], detailed: boolean): void {
  const row = (name: string, some: [string, Tally][]): Cell[] => [
    name,
    ...COLUMNS.map(([, lines]) => some.flatMap(([, tally]) => lines(tally)).length),
  ];
  printTable([
    [title, ...COLUMNS.map(([heading]) => heading)],
    ...(detailed ? tallies.map((one) => row(one[0], [one])) : []),
    row(`all ${tallies.length}`, tallies),
  ]);
  const [found = 0, noted = 0, missed = 0] = (['found', 'noted', 'missed'] as const).map(
    (outcome) => tallies.flatMap(([, tally]) => tally.hardFaults[outcome]).length,
  );
  if (found + noted + missed > 0) console.log(`Hard faults: ${found} found, ${noted} as a note, ${missed} missed`);
  for (const [, lines, listedAs] of COLUMNS) {
    const named = tallies.flatMap(([name, tally]) => lines(tally).map((line) => `${name}: ${line}`));
    if (detailed && listedAs) printList(listedAs, named);
  }
}
