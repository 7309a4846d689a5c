import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it, vi } from 'vitest';
import { parse } from 'yaml';
import { connect } from '../../src/index.js';
import { CLI, cli, start } from '../support/cli.js';
import { folder, integer, object, server, string, tool, writer } from '../support/fixtures.js';
import { SHOP_TESTS, shop } from '../support/shop.js';

const read = (cwd, name) => readFileSync(join(cwd, name), 'utf8');
const kites = () =>
  server({
    tools: [
      tool('list_kites', { run: () => json([{ id: `k${process.pid}`, colour: 'red', wind: `gust ${process.pid}` }]) }),
      tool('get_kite', {
        inputSchema: object({ id: string() }, ['id']),
        run: ({ id }) =>
          id === `k${process.pid}` ? text(`Kite ${id} is red and flies well`) : refuse('Kite not found'),
      }),
      tool('get_permit', { inputSchema: object({ code: string() }, ['code']), run: () => refuse('Permit not found') }),
      writer('delete_kite', 'Deletes a kite.', object({ id: string() }, ['id'])),
    ],
  });

it('writes a test that passes for each proved tool and a gap for each unproved one, and overwrites nothing', async () => {
  const target = kites();
  const cwd = folder({ '.mcp.json': { mcpServers: { kites: { command: target.command, args: target.args } } } });
  expect((await cli(['init', '--out', 'k.tests.yaml', '--workflow', '--skill'], { cwd })).stdout).toContain(
    '2 passing, 1 to fill in',
  );
  expect(parse(read(cwd, 'mcp-assay.config.yaml'))).toEqual({ target: { mcpConfig: '.mcp.json', server: 'kites' } });
  expect(read(cwd, '.claude/skills/mcp-assay/SKILL.md')).toContain('--brief');
  const { code, json } = await cli(['test', '--json'], { cwd });
  expect([code, json().tests.map(({ outcome }) => outcome), target.calls('delete_kite')]).toEqual([
    0,
    ['pass', 'pass', 'skipped'],
    [],
  ]);

  const names = ['mcp-assay.config.yaml', 'k.tests.yaml', '.github/workflows/mcp-assay.yml'];
  for (const name of names) writeFileSync(join(cwd, name), `${read(cwd, name)}# mine\n`);
  expect((await cli(['init', '--workflow'], { cwd })).stdout).not.toContain('Wrote');
  for (const name of names) expect(read(cwd, name)).toContain('# mine');
});

it('writes tests that fail when the server breaks', async () => {
  const cwd = folder();
  await cli(['init', '--sample'], { cwd });
  const { tests } = parse(
    read(
      cwd,
      readdirSync(cwd).find((name) => name.endsWith('.tests.yaml')),
    ),
  );
  expect(tests.map(({ steps }) => JSON.stringify(steps.at(-1).expect))).toEqual(
    tests.map(() => expect.stringMatching(/Groceries|"text":"\w/)),
  );
});

it('writes tests that still pass when a newer record heads the list', async () => {
  const holding = (...rows) =>
    server({
      state: { rows },
      tools: [
        tool('list_kites', { run: (_, { rows }) => json(rows) }),
        tool('get_kite', {
          inputSchema: object({ id: integer() }, ['id']),
          run: ({ id }, { rows }) =>
            rows.some((one) => one.id === id) ? json(rows.find((one) => one.id === id)) : refuse('Kite not found'),
        }),
      ],
    }).line;
  const [cwd, red] = [folder(), { id: 1, name: 'Red dragon' }];
  await cli(['init', holding(red), '--out', 'k.tests.yaml'], { cwd });
  const { json: report } = await cli(
    ['test', holding({ id: 2, name: 'Blue box' }, red), '--tests', 'k.tests.yaml', '--json'],
    { cwd },
  );
  expect(report().tests).toMatchObject([{ outcome: 'pass' }, { outcome: 'pass' }]);
});

it('writes nothing where it finds no server, or one that does not start', async () => {
  const [empty, broken] = [
    folder(),
    folder({ 'package.json': { main: 'a.js' }, 'a.js': 'throw new Error("no database")' }),
  ];
  expect(await cli(['init'], { cwd: empty })).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('mcp-assay init "node server.js"'),
  });
  expect(await cli(['init'], { cwd: broken })).toMatchObject({
    code: 3,
    stderr: expect.stringMatching(/Tried node a.js[\s\S]*no database/),
  });
  expect([readdirSync(empty), readdirSync(broken).sort()]).toEqual([[], ['a.js', 'package.json']]);
});

it.each([
  ['JSON', {}, '{{create_order_2.data.id}}'],
  ['words', { inText: true }, '{{create_order_2.id}}'],
])('turns a recording into tests, with an ID in %s as a reference', async (_, state, reference) => {
  const [cwd, target] = [folder(), shop(state)];
  const agent = await connect({
    kind: 'stdio',
    command: process.execPath,
    args: [CLI, 'serve', target.line, '--record', 'calls.jsonl'],
    cwd,
  });
  await agent.call('open_store');
  const { text } = await agent.call('create_order', { item: 'a {{brass}} lamp' });
  await agent.call('get_order', { id: /B-[\d-]+/.exec(text)[0] });
  await agent.call('get_order', { id: 'nope' });
  await agent.close();
  expect((await cli(['init', '--from', 'calls.jsonl'], { cwd })).code).toBe(0);
  expect(read(cwd, 'calls.tests.yaml')).toContain(reference);
  const { json } = await cli(['test', target.line, '--tests', 'calls.tests.yaml', '--json'], { cwd });
  expect(json().tests).toMatchObject([{ outcome: 'pass' }]);
  expect(target.calls('create_order').at(-1).arguments.item).toBe('a {{brass}} lamp');
});

it('watches the source, and says what broke and what was fixed', async () => {
  const good = readFileSync(shop().script, 'utf8');
  const cwd = folder({
    'server.mjs': good,
    'mcp-assay.config.json': { target: 'node server.mjs' },
    'shop.tests.yaml': SHOP_TESTS,
  });
  const { child, done } = start(process.execPath, [CLI, 'test', '--watch'], { cwd });
  let runs = 0;
  child.stderr.on('data', (text) => (runs += text.split('Watching').length - 1));
  for (const [at, source] of [good.replace('Order not found', 'No'), 'throw 1', good].entries()) {
    await vi.waitUntil(() => runs === at + 1, 30_000);
    writeFileSync(join(cwd, 'server.mjs'), source);
  }
  await vi.waitUntil(() => runs === 4, 30_000);
  child.kill('SIGINT');
  expect(await done).toMatchObject({
    code: 130,
    stdout: expect.stringMatching(/Broke {2}the test "a new order[\s\S]*Fixed {2}the test "a new order/),
  });
});

it('writes tests that still pass when the clock has moved the figures and the next record', async () => {
  const [red, blue] = [
    { id: '3f2b8c1e-1111-4222-8333-444455556666', name: 'Red dragon' },
    { id: '9a2b8c1e-1111-4222-8333-444455556666', name: 'Blue box' },
  ];
  const holding = (ready, ...rows) =>
    server({
      state: { ready, rows },
      tools: [
        tool('get_next_kite', { run: (_, { rows }) => json(rows[0]) }),
        tool('get_kite', {
          inputSchema: object({ id: string() }, ['id']),
          run: ({ id }, { rows }) =>
            rows.some((one) => one.id === id) ? json(rows.find((one) => one.id === id)) : refuse('Kite not found'),
        }),
        tool('get_stats', { run: (_, { ready }) => json({ ready, flying: 7 - ready }) }),
      ],
    }).line;
  const cwd = folder();
  await cli(['init', holding(2, red, blue), '--out', 'k.tests.yaml'], { cwd });
  const { json: report } = await cli(['test', holding(3, blue, red), '--tests', 'k.tests.yaml', '--json'], { cwd });
  expect(report().tests.map(({ outcome }) => outcome)).toEqual(['pass', 'pass', 'pass']);
});
