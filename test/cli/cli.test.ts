import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { Ajv2020 } from 'ajv/dist/2020.js';
import { describe, expect, it } from 'vitest';
import { BUGS } from '../../src/sample/bugs.js';
import { CLI, cli, paste, ROOT } from '../support/cli.js';
import { folder, listing, object, rulesOf, server, string, tool } from '../support/fixtures.js';

describe('the sample', () => {
  it('gets a B, on one screen, with nothing on stderr and only its own folder written', async () => {
    const cwd = folder();
    const { code, stdout, stderr } = await cli(['test', '--sample'], { cwd });
    expect([code, stderr, readdirSync(cwd)]).toEqual([0, '', ['.mcp-assay']]);
    expect(stdout).toMatch(/^notes 1\.1\.0.*\nGrade B.*\nParts.*\nCoverage +7 tools: 4 proved, 3 held/);
    expect(stdout.split('\n').length).toBeLessThanOrEqual(40);
    expect((await cli(['test', '--sample', '--allow-writes', '--json'])).json()).toMatchObject({
      grade: 'B',
      coverage: { settled: 7 },
    });
  });

  const EXPECTED = {
    crash: 'crash-on-bad-input',
    hang: 'call-timeout',
    'stdout-log': 'stdout-noise',
    'error-as-success': 'failure-as-success',
    'wrong-id': 'listed-id-refused',
    'huge-result': 'result-too-large',
    'bad-output': 'output-schema-broken',
    'read-only-delete': 'read-only-contradicted',
    'stack-trace': 'stack-trace-in-result',
    'hidden-instruction': 'hidden-instruction',
    'limit-ignored': 'probe-bound',
    'silent-cap': 'probe-silent-cap',
    'page-overlap': 'probe-paging',
    'filter-ignored': 'probe-filter',
    'read-writes': 'probe-read-only',
    'cut-text': 'probe-round-trip',
    'silent-skip': 'probe-silent-noop',
    'update-clobbers': 'probe-update',
    'delete-ignored': 'probe-delete',
    'update-appends': 'probe-idempotence',
    'lost-writes': 'probe-parallel-writes',
  };
  it.each(Object.keys(BUGS))('with --bug %s gets its finding', async (bug) => {
    const probing = EXPECTED[bug].startsWith('probe-') ? ['--probes', '--allow-writes'] : [];
    const report = (await cli(['test', '--sample', '--bug', bug, ...probing, '--json', '--timeout', '4'])).json();
    expect(rulesOf(report)).toContain(EXPECTED[bug]);
    expect(rulesOf(report, ['error']).filter((rule) => rule !== EXPECTED[bug])).toEqual([]);
  });

  it.each(['legacy', 'auto'])("serves the official SDK's client in %s mode", async (mode) => {
    const client = new Client({ name: 'test', version: '1' }, { versionNegotiation: { mode } });
    await client.connect(new StdioClientTransport({ command: process.execPath, args: [CLI, 'sample'] }));
    try {
      expect((await client.listTools()).tools).toHaveLength(7);
      expect((await client.callTool({ name: 'get_note', arguments: { id: 'n1' } })).structuredContent.title).toBe(
        'Groceries',
      );
    } finally {
      await client.close();
    }
  });
});

it.each([
  [['test', '--sample', '--fail-under', 'B'], 0],
  [['test', '--sample', '--fail-under', 'a', '--json'], 1],
  [['lint', '--sample', '--fail-under', '7'], 0],
  [['lint', '--sample', '--fail-under', '9.9'], 1],
  [['call', '--sample', 'get_note', '--arg', 'id=n1'], 0],
  [['call', '--sample', 'get_note', '--args', '{"id":"n9"}'], 1],
  [['test', '--sample', '--dry-run'], 0],
  [['--help'], 0],
])('%j exits %i', async (args, code) => {
  expect((await cli(args)).code).toBe(code);
});

it.each([
  [['test'], /No server is given[\s\S]*--sample/],
  [['test', 'node', 'server.js'], /in quotes/],
  [['test', 'node "server.js'], /Close the quote/],
  [['test', '--sample', '--alow-writes'], /Did you mean --allow-writes/],
  [['test', '--sample', '--fail-under', '0.9'], /neither a grade nor a quality/],
  [['test', '--sample', '--timeout', 'soon'], /number of seconds/],
  [['test', '--sample', '--bug', 'none'], /Choose from crash/],
  [['test', '--sample', '--env', 'NOT_SET_HERE'], /not set here/],
  [['test', '--sample', '--header', 'A: b'], /for a URL/],
  [['test', '--sample', 'node s.js'], /More than one target/],
  [['lint', 'localhost:3000/mcp'], /http:\/\//],
  [['lint', 'missing.json'], /no such file/],
  [['lint', '--sample', '--tool', 'get_notes'], /Did you mean get_note\?/],
  [['test', '--sample', '--allow-writes', '--tool', 'nope'], /does not list/],
  [['call', 'node s.js'], /No tool is named/],
  [['call', '--sample', 'get_note', '--args', '{id}'], /not a JSON object/],
  [['ignore', 'call-faild:x', '--reason', 'r'], /Did you mean call-failed/],
  [['restore', 'call-failed:x'], /not ignored/],
])('%j is a usage error with a cure and no stack trace', async (args, message) => {
  const { code, stdout, stderr } = await cli(args);
  expect([code, stdout, stderr]).toEqual([2, '', expect.stringMatching(message)]);
  expect(stderr).not.toMatch(/^\s+at /m);
});

it('prints JSON that its shipped schema accepts, whatever the outcome', async () => {
  const validate = new Ajv2020({ strict: false }).compile(
    JSON.parse(readFileSync(join(ROOT, 'schemas/report.schema.json'), 'utf8')),
  );
  for (const args of [
    ['test', '--sample', '--allow-writes', '--probes'],
    ['lint', '--sample', '--tool', 'search_notes'],
    ['lint', listing([]).path],
    ['test', 'no-such-program'],
  ]) {
    expect([validate((await cli([...args, '--json'])).json()), validate.errors]).toEqual([true, null]);
  }
  expect(validate({ format: 1 })).toBe(false);
});

it.each([
  ['plan', ['test', '--sample', '--dry-run', '--probes', '--allow-writes']],
  ['call', ['call', '--sample', 'list_notes']],
  ['lock', ['pin', '--sample']],
  ['diff', ['diff', join(ROOT, 'test/stored/lock-1.json'), '--sample', '--bug', 'read-only-delete']],
])('prints a %s that its shipped schema accepts', async (name, args) => {
  const validate = new Ajv2020({ strict: false }).compile(
    JSON.parse(readFileSync(join(ROOT, `schemas/${name}.schema.json`), 'utf8')),
  );
  expect([validate((await cli([...args, '--json'])).json()), validate.errors]).toEqual([true, null]);
  expect(validate({ format: 1 })).toBe(false);
});

it("does not write a report over the server's script", async () => {
  const { line, script } = server([tool('list_birds')]);
  const before = readFileSync(script, 'utf8');
  expect((await cli(['test', line, '--report', script])).code).toBe(2);
  expect(readFileSync(script, 'utf8')).toBe(before);
});

it("shows a failed start's error, however long the list after it", async () => {
  const script = "console.error('Error: no binding. Tried:' + '\\n - somewhere'.repeat(30)); process.exit(1)";
  expect((await cli(['test', '--', 'node', '-e', script])).stderr).toContain('| Error: no binding');
});

it("says that a lock's path cannot be written to", async () => {
  expect(await cli(['pin', '--sample', '--lock', 'x'.repeat(300)])).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('Cannot write'),
  });
});

it('keeps the $schema of a lock', async () => {
  const cwd = folder({ 'mcp-assay.lock.json': { $schema: 'lock.schema.json' } });
  await cli(['pin', '--sample'], { cwd });
  expect(JSON.parse(readFileSync(join(cwd, 'mcp-assay.lock.json'), 'utf8'))).toMatchObject({
    $schema: 'lock.schema.json',
    kind: 'lock',
  });
});

it('prints a line that repeats each fault, whatever characters are in it', async () => {
  const name = "-get'$(touch pwned)";
  const { script } = server([
    tool(name, {
      inputSchema: object({ mode: string({ enum: ["it's `x`\n"] }) }, ['mode']),
      run: () => refuse('Internal error 77'),
    }),
  ]);
  const cwd = folder();
  const { findings } = (await cli(['test', '--json', '--', 'node', script], { cwd })).json();
  const repeated = Object.fromEntries(
    await Promise.all(findings.map(async ({ rule, reproduce }) => [rule, await paste(reproduce, { cwd })])),
  );
  expect(repeated['call-failed']).toMatchObject({ code: 1, stdout: expect.stringContaining('Internal error 77') });
  expect(repeated['name-characters']).toMatchObject({ code: 0, stdout: expect.stringContaining('name-characters') });
  expect(readdirSync(cwd)).toEqual(['.mcp-assay']);
});

it("lets none of a server's control codes reach the terminal", async () => {
  const nasty = '\u001b]0;title\u0007\u009b2J\r\u202e';
  const { line } = server({
    greeting: { serverInfo: { name: nasty, version: nasty } },
    tools: [tool(`get${nasty}`, { description: nasty, run: () => refuse('\u001b[2Jfailed\u009b') })],
    onStart: () => console.log('\u001b[31mready'),
  });
  const commands = [
    ['test', line, '-v'],
    ['test', line, '--json'],
    ['test', line, '--dry-run'],
    ['lint', line, '--tool', 'x'],
    ['call', line, `get${nasty}`],
  ];
  for (const { stdout, stderr } of await Promise.all(commands.map((args) => cli(args)))) {
    expect(stdout + stderr).toMatch(/\\u\{?0*1b/);
    expect(stdout + stderr).not.toMatch(/(?!\n)[\p{Cc}\p{Cf}]/u);
  }
});

it('ignores and restores a finding by the key that --tool prints', async () => {
  const cwd = folder();
  const quality = async () => (await cli(['lint', '--sample', '--json'], { cwd })).json().quality;
  const before = await quality();
  const [key] = /input-undescribed:\S+/.exec(
    (await cli(['lint', '--sample', '--tool', 'search_notes'], { cwd })).stdout,
  );
  await cli(['ignore', key, '--reason', 'it is obvious'], { cwd });
  expect(JSON.parse(readFileSync(join(cwd, 'mcp-assay.ignore.json'), 'utf8'))).toEqual({
    format: 1,
    ignored: { [key]: 'it is obvious' },
  });
  expect(await quality()).toBeGreaterThan(before);
  await cli(['restore', key], { cwd });
  expect(await quality()).toBe(before);
});

it('grades saved evidence again, offline and the same', async () => {
  const cwd = folder();
  const target = server([
    tool('list_ants', { run: () => text('ant '.repeat(100)) }),
    tool('list_bees', { run: () => refuse('Internal error') }),
  ]);
  const live = await cli(['test', target.line, '--json', '--save', 'run.json'], { cwd });
  expect((await cli(['test', 'run.json', '--json'], { cwd })).json()).toEqual(live.json());
  expect((await cli(['lint', 'run.json', '--json'], { cwd })).json().findings).toEqual([]);
  expect(target.pids()).toHaveLength(1);
  expect(await cli(['test', listing([tool('list_ants')]).path])).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('Use lint'),
  });
});
