import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import Ajv04 from 'ajv-draft-04';
import { parse as parseJUnit } from 'junit2json';
import { marked } from 'marked';
import { expect, it } from 'vitest';
import { parse as parseYaml } from 'yaml';
import { CLI, cli, ROOT, start } from '../support/cli.js';
import { folder, listing, object, server, tool } from '../support/fixtures.js';

const FILES = [
  '--sarif',
  'r.sarif',
  '--junit',
  'r.xml',
  '--markdown',
  'r.md',
  '--badge',
  'out/b.svg',
  '--report',
  'r.json',
];
const read = (...parts) => readFileSync(join(...parts), 'utf8');
const sarifSchema = JSON.parse(read(ROOT, 'node_modules/@microsoft/jest-sarif/lib/schemas/sarif-2.1.0-rtm.5.json'));
const validSarif = new Ajv04({ strict: false, validateFormats: false, unicodeRegExp: false }).compile(sarifSchema);

async function reports(args) {
  const cwd = folder();
  const { code } = await cli([...args, ...FILES], { cwd });
  const sarif = JSON.parse(read(cwd, 'r.sarif'));
  expect([validSarif(sarif), validSarif.errors]).toEqual([true, null]);
  return {
    code,
    run: sarif.runs[0],
    junit: await parseJUnit(read(cwd, 'r.xml')),
    html: marked.parse(read(cwd, 'r.md')),
    badge: read(cwd, 'out/b.svg'),
  };
}

it('writes SARIF, JUnit, Markdown and a badge that other tools read', async () => {
  const { run, junit, html, badge } = await reports([
    'test',
    '--sample',
    '--bug',
    'silent-skip',
    '--probes',
    '--allow-writes',
  ]);
  expect(run.results[0]).toMatchObject({ ruleId: 'probe-silent-noop', level: 'error' });
  const cases = junit.testsuite[0].testcase;
  expect([junit.tests, junit.failures]).toEqual([cases.length, cases.filter(({ failure }) => failure).length]);
  expect(cases[0].name).toBe('probe-silent-noop:create_note');
  expect(html).toMatch(/grade C[\s\S]*<table>[\s\S]*probe-silent-noop/);
  expect(badge).toContain('aria-label="MCP grade: C"');
});

it("keeps a server's text as text in each", async () => {
  const nasty = '<img src=x>]]>|![a](http://x.invalid) @me \u001b[2J\uffff"&';
  const { line } = server({ greeting: { serverInfo: { name: nasty, version: '1' } }, tools: [tool(`get${nasty}`)] });
  const { junit, html } = await reports(['test', line]);
  expect(junit.testsuite[0].name).toContain('<img src=x>]]>');
  expect(html).toContain('&lt;img src=x&gt;');
  expect(html).not.toMatch(/<img|<a |@me/);
});

it('writes each as a failure when the server does not start', async () => {
  const { code, run, junit, badge } = await reports(['test', 'no-such-program']);
  expect([code, run.invocations[0].executionSuccessful, junit.errors, badge]).toEqual([
    3,
    false,
    1,
    expect.stringContaining('not graded'),
  ]);
});

it('fails against a baseline only on what is new, and shows what moved', async () => {
  const broken = (...names) =>
    listing(names.map((name) => tool(name, { inputSchema: object({ rows: { type: 'array' } }) }))).path;
  const cwd = folder();
  await cli(['lint', broken('get_a', 'get_b'), '--report', 'base.json'], { cwd });
  const against = (...names) => cli(['lint', broken(...names), '--baseline', 'base.json'], { cwd });
  expect(await against('get_a')).toMatchObject({
    code: 0,
    stdout: expect.stringMatching(/Baseline +0 new[\s\S]*toolListTokens \d+ → \d+/),
  });
  expect(await against('get_a', 'get_c')).toMatchObject({
    code: 1,
    stderr: 'New since the baseline: array-items-missing:get_c.\n',
  });
  expect((await cli(['lint', '--sample', '--baseline', broken('get_a')])).code).toBe(2);
});

it("runs the Action's own script on the sample", async () => {
  const action = parseYaml(read(ROOT, 'action.yml'));
  const defaults = Object.fromEntries(
    Object.entries(action.inputs).map(([name, input]) => [name, input.default ?? '']),
  );
  const cwd = folder();
  await cli(['pin', '--sample'], { cwd });
  const step = async (bug, inputs) => {
    const temp = folder();
    const command = `node '${CLI}' sample ${bug ? `--bug ${bug}` : ''}`;
    const env = {
      GITHUB_ACTION_PATH: ROOT,
      RUNNER_TEMP: temp,
      GITHUB_STEP_SUMMARY: join(temp, 'summary'),
      GITHUB_OUTPUT: join(temp, 'output'),
      ASSAY_INPUTS: JSON.stringify({ ...defaults, command, ...inputs }),
    };
    const { code } = await start('bash', ['-c', action.runs.steps.at(-1).run], { cwd, env }).done;
    return { code, summary: read(temp, 'summary'), output: read(temp, 'output') };
  };
  const gate = { 'fail-under': 'B', lock: 'mcp-assay.lock.json' };
  expect(await step(null, { ...gate, badge: 'badge.svg' })).toMatchObject({
    code: 0,
    summary: expect.stringMatching(/grade B[\s\S]*No change/),
    output: expect.stringMatching(/^grade=B\n/),
  });
  expect(existsSync(join(cwd, 'badge.svg'))).toBe(true);
  expect(await step('silent-skip', { ...gate, probes: 'true', 'allow-writes': 'true' })).toMatchObject({
    code: 1,
    summary: expect.stringContaining('probe-silent-noop'),
  });
  expect(await step('read-only-delete', { lock: gate.lock })).toMatchObject({
    code: 1,
    summary: expect.stringContaining('readOnlyHint went from false to true'),
  });
});

it('has the Action run the project’s own copy with any flag, and put a changed lock into its JUnit file', async () => {
  const cwd = folder({
    'node_modules/mcp-assay/dist/cli.cjs': `require('node:fs').appendFileSync('used', process.argv[2]); require(${JSON.stringify(CLI)});`,
    'a b.tests.yaml': 'tests: [{ name: lists, steps: [tool: list_notes] }]',
  });
  await cli(['pin', '--sample'], { cwd });
  const inputs = {
    lock: 'mcp-assay.lock.json',
    junit: 'j.xml',
    args: `--sample --bug read-only-delete --tests "a b.tests.yaml" --skip=get_note`,
  };
  const env = { ASSAY_INPUTS: JSON.stringify(inputs), RUNNER_TEMP: folder() };
  expect((await start(process.execPath, [join(ROOT, 'scripts/action.mjs')], { cwd, env }).done).code).toBe(1);
  const { testsuite, failures } = await parseJUnit(read(cwd, 'j.xml'));
  expect([read(cwd, 'used'), failures]).toEqual(['testdiff', testsuite[0].failures + testsuite[1].failures]);
  expect(testsuite[0].testcase).toContainEqual({ classname: 'mcp-assay.test', name: 'lists' });
  expect(testsuite[1].testcase.find(({ failure }) => failure).name).toContain('readOnlyHint');
});

it('points SARIF at the source of a tool, from the root of the repository, with an identity for each alert', async () => {
  const { script } = server(['get_kite', 'get_wind'].map((name) => tool(name, { description: '' })));
  const source = "// Tools\nserver.registerTool('get_kite', {});\n\nserver.registerTool(\n  'get_wind', {});\n";
  const root = folder({
    '.git/HEAD': '',
    'pkg/package.json': {},
    'pkg/src/tools.ts': source,
    'pkg/dist/server.mjs': read(script),
  });
  await cli(['lint', 'node dist/server.mjs', '--sarif', 's'], { cwd: join(root, 'pkg') });
  const results = JSON.parse(read(root, 'pkg/s')).runs[0].results.filter(
    ({ ruleId }) => ruleId === 'description-missing',
  );
  expect(results.map(({ locations }) => locations[0].physicalLocation)).toEqual(
    [2, 5].map((startLine) => ({ artifactLocation: { uri: 'pkg/src/tools.ts' }, region: { startLine } })),
  );
  expect(new Set(results.map(({ partialFingerprints }) => partialFingerprints.primaryLocationLineHash)).size).toBe(2);
});
