import { spawn } from 'node:child_process';
import { availableParallelism } from 'node:os';
import type { Options } from '../options.js';
import { IN_VIEW } from './catalogue.js';
import { printList, printTable } from './print.js';
import { readResult, resultFolder } from './results.js';
import { installFor, type Run, runAll, seedOnce } from './runner.js';
import { ISOLATED } from './sandbox.js';
import { countStates } from './states.js';
import type { FieldServer, Report } from './types.js';

const BUSY_PER_CORE = 3;

/** Quick ones, among them some whose replies hold a clock or that are slow to exit. */
const NAMES = ['kubernetes-mcp-server', 'backlog', 'panda', 'mcp-server-git', 'server-redis'];
export const STEADY_SERVERS: FieldServer[] = IN_VIEW.filter(({ name }) => NAMES.includes(name));

async function underLoad(work: () => Promise<void>): Promise<void> {
  // In a sandbox they end with us, however we end.
  const busy = Array.from({ length: BUSY_PER_CORE * availableParallelism() }, () =>
    spawn('bwrap', [...ISOLATED, 'sh', '-c', 'while :; do :; done'], { stdio: 'ignore' }),
  );
  try {
    await work();
  } finally {
    for (const child of busy) child.kill('SIGKILL');
  }
}

/** What some runs gave and others did not. */
function unsteady(reports: Report[], facts: (report: Report) => string[]): string[] {
  const sets = reports.map((report) => new Set(facts(report)));
  return [...new Set(sets.flatMap((set) => [...set]))].flatMap((fact) => {
    const count = sets.filter((set) => set.has(fact)).length;
    return count < sets.length ? `${fact}, in ${count} of ${sets.length} runs` : [];
  });
}

/** Grades each server again and again on a busy machine. It fails unless every run gives the same. */
export async function steady(servers: FieldServer[], options: Options): Promise<boolean> {
  const runsOf = (server: FieldServer): Run[] =>
    Array.from({ length: options.runs }, (_, index) => ({
      server,
      mode: 'probes',
      out: resultFolder(options.reports, server, `steady-${index + 1}`),
    }));
  if (!options.saved) {
    await installFor(servers);
    // Seeding would only be slowed by the load. A seed that fails is reported by the runs that need it.
    await Promise.allSettled(servers.map(seedOnce));
    await underLoad(() => runAll(servers.flatMap(runsOf), options.jobs));
  }
  const rows = servers.map((server) => {
    const results = runsOf(server).map(({ out }) => readResult(out));
    const reports = results.flatMap(({ report, record }) => (record && report) ?? []);
    return {
      name: server.name,
      reports,
      findings: unsteady(reports, ({ findings }) => findings.map(({ severity, key }) => `${severity} ${key}`)),
      states: unsteady(reports, ({ tools }) => tools.map(({ name, state }) => `${name} is ${state}`)),
      changed: results.flatMap(({ record }) => record?.changed ?? []),
    };
  });
  const same = (differences: string[]): string => (differences.length === 0 ? 'same' : 'DIFFER');
  printTable([
    ['Under load', 'Runs', 'Findings', 'States', 'Data changed'],
    ...rows.map(({ name, reports, findings, states, changed }) => [
      name,
      `${reports.length} of ${options.runs}`,
      reports.length > 0 ? same(findings) : undefined,
      reports.length > 0 && countStates(reports) ? same(states) : undefined,
      changed.length,
    ]),
  ]);
  const differences = rows.flatMap(({ name, findings, states }) =>
    [...findings, ...states].map((one) => `${name}: ${one}`),
  );
  printList('Differences', differences);
  return (
    differences.length === 0 && rows.every((row) => row.reports.length === options.runs && row.changed.length === 0)
  );
}
