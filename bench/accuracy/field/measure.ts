import type { Options } from '../options.js';
import { printFindings } from './findings-table.js';
import { labelsOf } from './labels.js';
import { printList } from './print.js';
import { readResult, resultFolder } from './results.js';
import { installFor, type Run, runAll } from './runner.js';
import { isUnearned } from './states.js';
import { type Tally, tally } from './tally.js';
import { printTools } from './tools-table.js';
import type { FieldServer } from './types.js';

/** Runs the servers and prints the tables. It fails on changed data, an unearned letter, or a run with no result. */
export async function measure(
  title: string,
  servers: FieldServer[],
  detailed: boolean,
  options: Options,
): Promise<boolean> {
  const runs: Run[] = options.modes.flatMap((mode) =>
    servers.map((server) => ({ server, mode, out: resultFolder(options.reports, server, mode) })),
  );
  if (!options.saved) {
    await installFor(servers);
    // Write mode has the longest runs, and one that started last would leave the other cores idle.
    const longestFirst = runs.toSorted((a, b) => Number(b.mode === 'write') - Number(a.mode === 'write'));
    await runAll(longestFirst, options.jobs);
  }
  const outcomes = runs.map((run) => ({ ...run, ...readResult(run.out) }));
  for (const mode of options.modes) {
    const inMode = outcomes.filter((one) => one.mode === mode);
    printTools(`${title}, ${mode}`, inMode, detailed);
  }
  const tallies = servers.map((server): [string, Tally] => {
    const findings = outcomes.flatMap((one) => (one.server === server ? (one.report?.findings ?? []) : []));
    return [server.name, tally(findings, labelsOf(server))];
  });
  printFindings(`${title}, ${options.modes.join(' and ')}`, tallies, detailed);

  const failures = Object.entries({
    'with no result': outcomes.filter(({ report, record }) => !report || !record),
    'that changed data': outcomes.filter(({ record }) => record && record.changed.length > 0),
    'with an unearned letter': outcomes.filter(({ report }) => report && isUnearned(report)),
  }).filter(([, some]) => some.length > 0);
  for (const [what, some] of failures) {
    const lines = detailed ? some.map(({ out }) => out) : [`${some.length} of ${runs.length}`];
    printList(`FAILED: runs ${what}`, lines);
  }
  return failures.length === 0;
}
