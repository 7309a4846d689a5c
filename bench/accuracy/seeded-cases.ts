import { resolve } from 'node:path';
import type * as Api from '../../src/index.js';
import { BUGS, type Bug } from '../../src/sample/bugs.js';

type Report = Api.Report;
type Spec = Record<string, unknown>;
type Table = Record<string, { faulty: [Spec, unknown, Api.TestOptions?][]; correct: Spec[] }>;
type Make = (bug: string | null, plain: boolean) => Api.Target;

/** A faulty case answers whether its fault was found, and a twin whether it raised an alarm. */
export interface SeededCase {
  set: string;
  name: string;
  faulty: boolean;
  flagged(): Promise<boolean>;
}

// The tests have no types, so they are loaded by a path that tsc does not follow.
const load = <T>(path: string): Promise<T> => import(resolve(path));
const { judge, lint, sampleTarget, test } = await load<typeof Api>('src/index.ts');
const { LISTING_CASES } = await load<{ LISTING_CASES: Table }>('test/grade/rules/listing-cases.ts');
const { SERVER_CASES } = await load<{ SERVER_CASES: Table }>('test/grade/rules/server-cases.ts');
const apps = await load<{ APP_CASES: Table; appEvidence(spec: Spec): Api.Evidence }>('test/grade/rules/app-cases.ts');
const { PROBE_CASES } = await load<{ PROBE_CASES: [string, string, string][] }>('test/grade/explore/probes/cases.ts');
const { pantry, tickets } = await load<{ pantry: Make; tickets: Make }>('test/grade/explore/probes/servers.ts');
const { listing, server } = await load<{
  listing(tools: unknown, extra?: Spec): Api.Target;
  server(spec: Spec): Api.StdioTarget;
}>('test/support/fixtures.ts');

const PROBING = { probes: true, allowWrites: true };
const has = ({ findings }: Report, id: string): boolean => findings.some(({ rule }) => rule === id);
const alarms = ({ findings }: Report): Api.Finding[] => findings.filter(({ severity }) => severity !== 'note');

function ofTable(
  set: string,
  table: Table,
  assess: (spec: Spec, options?: Api.TestOptions) => Promise<Report>,
  barred: Api.Severity[],
): SeededCase[] {
  return Object.entries(table).flatMap(([id, { faulty, correct }]) => [
    ...faulty.map(([spec, , options], index) => ({
      set,
      name: `${id} fault ${index + 1}`,
      faulty: true,
      flagged: async () => has(await assess(spec, options), id),
    })),
    ...correct.map((spec, index) => ({
      set,
      name: `${id} twin ${index + 1}`,
      faulty: false,
      flagged: async () =>
        (await assess(spec)).findings.some(({ rule, severity }) => rule === id || barred.includes(severity)),
    })),
  ]);
}

function ofProbes(make: Make, plain: boolean): SeededCase[] {
  const [set, name] = ['probes', `${make.name}, ${plain ? 'text' : 'JSON'}`];
  const run = (bug: string | null): Promise<Report> => test(make(bug, plain), PROBING);
  return [
    { set, name, faulty: false, flagged: async () => alarms(await run(null)).length > 0 },
    ...PROBE_CASES.map(([bug, , rule]) => ({
      set,
      name: `${name}, ${bug}`,
      faulty: true,
      flagged: async () => has(await run(bug), rule),
    })),
  ];
}

/** The sample has flaws on purpose, so it is no twin. A bug is found by an alarm that the plain sample lacks. */
function ofSample(): SeededCase[] {
  const keys = async (bugs: Bug[]): Promise<string[]> => {
    const report = await test(sampleTarget(bugs), { ...PROBING, timeout: 4 });
    return alarms(report).flatMap(({ places }) => places.map(({ key }) => key));
  };
  let plain: Promise<string[]> | undefined;
  return (Object.keys(BUGS) as Bug[]).map((bug) => ({
    set: 'sample',
    name: bug,
    faulty: true,
    flagged: async () => {
      plain ??= keys([]);
      const known = await plain;
      const tool = /^[a-z]+_[a-z]+/.exec(BUGS[bug])?.[0] ?? '';
      return (await keys([bug])).some((key) => !known.includes(key) && key.includes(tool));
    },
  }));
}

export const SEEDED_CASES: SeededCase[] = [
  ...ofTable(
    'listings',
    LISTING_CASES,
    (spec, options) => lint(Array.isArray(spec) ? listing(spec) : listing(spec.tools, spec), options),
    ['error'],
  ),
  ...ofTable(
    'live servers',
    SERVER_CASES,
    (spec, options) => test({ ...server(spec), env: spec.env as Record<string, string> }, options),
    ['error', 'warning'],
  ),
  ...ofTable('app evidence', apps.APP_CASES, (spec) => judge(apps.appEvidence(spec)), ['error']),
  ...[tickets, pantry].flatMap((make) => [...ofProbes(make, false), ...ofProbes(make, true)]),
  ...ofSample(),
];
