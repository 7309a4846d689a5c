// What users have built on or stored must go on working. stored/interface.txt and stored/types.txt may only be added to.

import { spawnSync } from 'node:child_process';
import { cpSync, readdirSync, readFileSync, renameSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { parse } from 'yaml';
import { withChecker } from '../scripts/reference/types.js';
import { EXIT } from '../src/cli/output/exit-codes.js';
import { createProgram } from '../src/cli/program.js';
import { RULES } from '../src/grade/rules/index.js';
import {
  findRun,
  formatReport,
  judge,
  loadConfig,
  loadEvidence,
  loadReport,
  loadRun,
  readTranscript,
  summarize,
  withBaseline,
} from '../src/index.js';
import { cli, ROOT } from './support/cli.js';
import { asModule, compatibility } from './support/compatibility.js';
import { file, folder } from './support/fixtures.js';
import { evalIn } from './support/runs.js';

const RELEASES = ['4d9f007'];

const stored = (name) => join(ROOT, 'test/stored', name);

const flagsOf = (command, path) => [
  ...[command.name(), ...command.aliases()].map((name) => `command ${path}${name}`),
  ...command.registeredArguments.map(
    ({ required }, at) => `argument ${path}${command.name()} ${at} ${required ? 'required' : 'optional'}`,
  ),
  ...command.options.flatMap(({ short, long, required, optional, argChoices }) =>
    [short, long]
      .filter(Boolean)
      .flatMap((flag) =>
        (argChoices ?? [required ? '<value>' : optional ? '[value]' : '']).map((value) =>
          `flag ${path}${command.name()} ${flag} ${value}`.trim(),
        ),
      ),
  ),
  ...command.commands.flatMap((inner) => flagsOf(inner, `${path}${command.name()} `)),
];

/** A line for each path of a schema, with its type or one of its values. */
function fieldsOf(node, path) {
  if (typeof node !== 'object') return [];
  const values = node.enum ?? ('const' in node ? [node.const] : null);
  const kinds = values?.map((value) => JSON.stringify(value)) ?? [node.type ?? node.$ref ?? []].flat();
  const forms = node.anyOf ?? node.oneOf ?? node.allOf;
  return [
    ...(kinds.length > 0 || forms ? kinds : ['any']).map((kind) => `field ${path} ${kind}`),
    ...(forms ?? []).flatMap((form) => fieldsOf(form, path)),
    ...Object.entries({ ...node.properties, ...node.$defs }).flatMap(([name, inner]) =>
      fieldsOf(inner, `${path}.${name}`),
    ),
    ...[node.items ?? [], node.prefixItems ?? []].flat().flatMap((item) => fieldsOf(item, `${path}[]`)),
    ...(node.properties ? [] : fieldsOf(node.additionalProperties, `${path}.*`)),
  ];
}

const { exports } = JSON.parse(readFileSync(join(ROOT, 'package.json'), 'utf8'));
const entries = Object.entries(exports).flatMap(([name, { types }]) => (types ? [[name, join(ROOT, types)]] : []));

const linesOf = (text) => text.split('\n').filter(Boolean);
const nameOf = (key) => key.split(' ')[1];

/** How the exports of `paths` break the released `declarations`, for the names that are exported today. */
function typeBreaks(declarations, paths) {
  const released = file('released.d.mts', asModule(declarations));
  return withChecker([released, ...paths], ({ checker, exportsOf, errorsIn }) => {
    const [before, compare] = [exportsOf(released), compatibility(checker)];
    const breaks = paths.flatMap((path) =>
      [...exportsOf(path)].flatMap(([key, now]) =>
        (before.has(key) ? compare(before.get(key), now) : [' is not in types.txt']).map((text) => nameOf(key) + text),
      ),
    );
    return [...errorsIn(released), ...breaks];
  });
}

function interfaceLines() {
  const action = parse(readFileSync(join(ROOT, 'action.yml'), 'utf8'));
  return [
    ...withChecker(
      entries.map(([, path]) => path),
      ({ exportsOf }) =>
        entries.flatMap(([entry, path]) => [...exportsOf(path).keys()].map((key) => `export ${entry} ${nameOf(key)}`)),
    ),
    ...flagsOf(createProgram(), ''),
    ...Object.entries(EXIT).map(([name, code]) => `exit ${code} ${name}`),
    ...RULES.map(({ id }) => `rule ${id}`),
    ...readdirSync(join(ROOT, 'schemas')).flatMap((name) =>
      fieldsOf(JSON.parse(readFileSync(join(ROOT, 'schemas', name), 'utf8')), name.split('.')[0]),
    ),
    ...['inputs', 'outputs'].flatMap((kind) => Object.keys(action[kind] ?? {}).map((name) => `action ${kind} ${name}`)),
  ];
}

it('keeps every export, command, flag, exit code, rule ID, JSON field and input of the action', async () => {
  const [promised, current] = [linesOf(readFileSync(stored('interface.txt'), 'utf8')), interfaceLines()];
  // This comes first, so that -u can add lines and never drop one.
  expect(promised.filter((line) => !current.includes(line))).toEqual([]);
  await expect(`${[...new Set(current)].sort().join('\n')}\n`).toMatchFileSnapshot(stored('interface.txt'));
});

it('keeps every signature, option and type of the library', () => {
  expect(
    typeBreaks(
      readFileSync(stored('types.txt'), 'utf8'),
      entries.map(([, path]) => path),
    ),
  ).toEqual([]);
});

it.each([
  ['interface A { a: string; b: number }', 'interface A { a: string }', 'A.b is gone'],
  ['interface A { a?: string }', 'interface A { a: string }', 'A.a is now required'],
  ['interface A { a: { b: string }[] }', 'type A = { a: { b: string | null }[] };', 'A.a[].b may now be null'],
  ["type A = 'x' | 'y';", "type A = 'x' | 'z';", 'A is no longer "y"'],
  ['function f(a: string): Promise<number>;', 'function f(a: string): Promise<string>;', 'f()[] is no longer number'],
  ['function f(a: string): void;', 'function f(a: string, b: number): void;', 'f now needs b'],
  ['function f(a: { b?: 1 }): void;', 'function f(a: { b?: 1; c: 2 }): void;', 'f(0).c is new and required'],
  ["function f({ a }: { a: 'x' }): void;", "function f(b: { a: 'x' | 'y'; c?: 1 }, d?: 2): void;", null],
])('judges the change from %s to %s', (before, now, said) => {
  expect(typeBreaks(before, [file('now.d.mts', asModule(now))])).toEqual(said ? [expect.stringContaining(said)] : []);
});

describe.each(RELEASES)('since the release %s', (commit) => {
  const show = (name) => spawnSync('git', ['show', `${commit}:test/stored/${name}`], { cwd: ROOT, encoding: 'utf8' });

  // A shallow clone lacks the commit.
  it.skipIf(!process.env.CI && show('types.txt').status !== 0).each(['interface.txt', 'types.txt'])(
    '%s has only gained lines',
    (name) => {
      const { status, stdout } = show(name);
      expect(status).toBe(0);
      const current = linesOf(readFileSync(stored(name), 'utf8'));
      let at = 0;
      const lost = linesOf(stdout).filter((line) => {
        const found = current.indexOf(line, at);
        if (found !== -1) at = found + 1;
        return found === -1;
      });
      expect(lost).toEqual([]);
    },
  );
});

describe('what format 1 stored', () => {
  const project = (name = 'project-1') => {
    const cwd = folder();
    cpSync(stored(name), cwd, { recursive: true });
    renameSync(join(cwd, 'state'), join(cwd, '.mcp-assay'));
    return cwd;
  };

  it('opens as a report', async () => {
    expect(await loadReport(stored('report-1.json'))).toMatchObject({ server: { name: 'notes' }, grade: 'A' });
  });

  it('opens as a report with no states, which is still a baseline and can still be printed', async () => {
    const [old, now] = [await loadReport(stored('report-1.json')), await loadReport(stored('report-1-states.json'))];
    expect(old).toMatchObject({ incomplete: null, coverage: { proved: null } });
    expect(formatReport(old)).toContain('Grade A');
    expect(withBaseline(now, old).baseline.lost).toEqual([]);
  });

  it('opens as a report and as evidence with states and options', async () => {
    const report = await loadReport(stored('report-1-states.json'));
    expect(report.coverage).toMatchObject({ proved: 3, held: 4 });
    const evidence = await loadEvidence(stored('evidence-1-states.json'));
    expect(evidence.options).toMatchObject({ skip: ['export_notes'], probes: true });
    expect((await judge(evidence)).coverage).toMatchObject({ proved: 3, held: 4 });
  });

  it('opens as evidence, a report and a config with a server model', async () => {
    const evidence = await loadEvidence(stored('evidence-1-model.json'));
    expect(evidence.model.find(({ name }) => name === 'list_notes').declared).toMatchObject({ subject: 'note' });
    const report = await loadReport(stored('report-1-model.json'));
    expect(withBaseline(await judge(evidence), report).baseline.lost).toEqual([]);
    expect((await loadConfig(stored('config-1-tools.yaml'))).config.tools.list_notes.effect).toBe('read');
  });

  it('opens as tests with a snapshot, and as evidence, a report and a lock of the whole server', async () => {
    const names = ['notes.tests.yaml', 'notes.tests.snap.yaml'];
    const cwd = folder(Object.fromEntries(names.map((name) => [name, readFileSync(stored(`tests-1/${name}`))])));
    const { json } = await cli(['test', '--sample', '--tests', names[0], '--json'], { cwd, env: { CI: 'true' } });
    const report = await loadReport(stored('report-1-tests.json'));
    expect(json().tests.map(({ outcome }) => outcome)).toEqual(['pass', 'pass', 'skipped']);
    expect((await judge(await loadEvidence(stored('evidence-1-tests.json')))).tests).toEqual(report.tests);
    expect(report.serverChecks.length).toBeGreaterThan(0);
    const lock = stored('lock-1-features.json');
    expect((await cli(['diff', lock, lock, '--json'])).json().changes).toEqual([]);
  });

  it('opens as evidence, whose tools get their states', async () => {
    const { tools } = await judge(await loadEvidence(stored('evidence-1.json')));
    expect(tools.map(({ state }) => state)).toContain('proved');
  });

  it('opens as a run, with its transcript and its review', () => {
    const run = loadRun(findRun(project()));
    expect(summarize(run).cells).toMatchObject([{ passed: 1, total: 2 }]);
    expect(readTranscript(run.directory, run.attempts[0].id)).toContainEqual(expect.objectContaining({ type: 'tool' }));
  });

  it("opens as jobs with steps, with their run and the ranks in an app's search", async () => {
    const cwd = project('project-1-steps');
    expect(summarize(loadRun(findRun(cwd))).cells).toMatchObject([{ passed: 1, total: 2 }]);
    expect((await cli(['scorecard', '--json'], { cwd })).json().server.name).toBe('notes');
    const { evidence } = JSON.parse(readFileSync(join(cwd, '.mcp-assay/latest/apps.json'), 'utf8'));
    const { apps } = await judge(await loadEvidence(file('evidence.json', JSON.stringify(evidence))));
    expect(apps[0].search.jobs).toMatchObject([{ byKeywords: { rank: 1 } }, { tool: 'delete_note' }]);
    expect((await evalIn(cwd)).summary.cells).toMatchObject([{ passed: 1, total: 2 }]);
  });

  it('opens as the latest results', async () => {
    expect((await cli(['scorecard', '--json'], { cwd: project() })).json()).toMatchObject({
      server: { name: 'notes' },
      grade: 'A',
    });
  });

  it('opens as a config and overrides', async () => {
    const namesIn = async (flag) =>
      (await cli(['lint', flag, '--json'], { cwd: project() })).json().tools.map(({ name }) => name);
    expect(await namesIn('--published')).toEqual(expect.arrayContaining(['find_notes', 'list_all', 'export_notes']));
    expect(await namesIn('--draft')).not.toContain('export_notes');
  });

  it('opens as jobs and a recording', async () => {
    const jobs = `${readFileSync(stored('project-1/notes.jobs.yaml'), 'utf8')}target: { sample: true }\nmode: mock\nrecording: ${stored('recording-1.jsonl')}\n`;
    expect((await evalIn(folder({ 'a.jobs.yaml': jobs }))).summary.cells).toMatchObject([
      { passed: 2, modes: ['mock'] },
    ]);
  });
});
