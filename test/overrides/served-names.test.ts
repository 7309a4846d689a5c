import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { cli } from '../support/cli.js';
import { folder, object, server, string, tool, writer } from '../support/fixtures.js';

const shop = () =>
  server([
    tool('list_items', { run: () => json([{ id: 'it-1' }]) }),
    tool('get_item', {
      inputSchema: object({ id: string() }, ['id']),
      run: ({ id }) => (id === 'it-1' ? json({ id, name: 'Lamp' }) : refuse('No such item')),
    }),
    tool('get_report', { inputSchema: object({ year: string() }), run: ({ year }) => json({ year, sold: 12 }) }),
  ]);
const projectOf = ({ command, args }, config, files) =>
  folder({ 'mcp-assay.config.json': { target: { command, args }, ...config }, ...files });
const rename = (cwd, from, to, ...more) => cli(['fix', '--tool', from, '--rename', to, ...more], { cwd });
const outcomesOf = async (cwd) =>
  (await cli(['test', '--draft', '--json'], { cwd })).json().tests.map(({ outcome, message }) => [outcome, message]);

const TESTS = `
tests:
  - name: an item
    steps:
      - tool: list_items
      - { tool: get_item, arguments: { id: "{{list_items.data.0.id}}" }, expect: { snapshot: true } }
  - name: a report
    steps: [{ tool: get_report }]
`;

it('runs tests on renamed tools and inputs, against the same snapshots, and skips one of a hidden tool', async () => {
  const cwd = projectOf(shop(), {}, { 'a.tests.yaml': TESTS });
  await cli(['test'], { cwd });
  const snapshots = () => readFileSync(join(cwd, 'a.tests.snap.yaml'), 'utf8');
  const before = snapshots();
  await rename(cwd, 'list_items', 'list_products');
  await rename(cwd, 'get_item', 'get_product', '--rename-input', 'id=product_id');
  await cli(['fix', '--tool', 'get_report', '--hide'], { cwd });
  expect(await outcomesOf(cwd)).toEqual([
    ['pass', null],
    ['skipped', 'the overrides hide get_report'],
  ]);
  expect(snapshots()).toBe(before);
  expect((await cli(['test', '--draft', '--dry-run', '--json'], { cwd })).json().tests[0].steps).toEqual([
    'list_products',
    'get_product',
  ]);
});

it('skips every test of a file whose setup needs a hidden tool', async () => {
  const target = shop();
  const cwd = projectOf(target, {}, { 'a.tests.yaml': `setup: [{ tool: get_report }]${TESTS}` });
  await cli(['fix', '--tool', 'get_report', '--hide'], { cwd });
  expect(await outcomesOf(cwd)).toEqual(Array(2).fill(['skipped', 'the overrides hide get_report']));
  expect(target.calls('get_report')).toEqual([]);
});

it.each([
  ['the config skips', { skip: ['get_report'] }, () => []],
  ['the config skips, with the target on the command line', { skip: ['get_report'] }, ({ line }) => [line]],
  ['the config calls a write', { tools: { get_report: { effect: 'write' } } }, () => []],
  ['a flag skips', {}, () => ['--skip', 'get_report']],
])('does not call a renamed tool that %s', async (_, config, wordsFor) => {
  const target = shop();
  const cwd = projectOf(target, config);
  await rename(cwd, 'get_report', 'get_sales');
  const { tools } = (await cli(['test', ...wordsFor(target), '--draft', '--json'], { cwd })).json();
  expect(tools.map(({ name, state }) => `${name} ${state}`)).toEqual([
    'list_items proved',
    'get_item proved',
    'get_sales held',
  ]);
  expect(target.calls('get_report')).toEqual([]);
});

it('does not call a skipped tool by way of a chain', async () => {
  const target = shop();
  const chain = { get_summary: { description: 'Gets a summary of the sales.', steps: [{ tool: 'get_report' }] } };
  const cwd = projectOf(target, { skip: ['get_report'] }, { 'chain.json': { chains: chain } });
  expect((await cli(['fix', '--apply', 'chain.json'], { cwd })).code).toBe(0);
  const { tools } = (await cli(['test', '--draft', '--json'], { cwd })).json();
  expect(tools.at(-1)).toMatchObject({ name: 'get_summary', state: 'held' });
  expect(target.calls('get_report')).toEqual([]);
});

it.each([
  { year: '1999' },
  { 'get_report.year': '1999' },
  { get_report: { year: '1999' } },
  { 'get_sales.when': '1999' },
])('gives the value %j to the renamed input', async (args) => {
  const target = shop();
  const cwd = projectOf(target, { args });
  await rename(cwd, 'get_report', 'get_sales', '--rename-input', 'year=when');
  await cli(['test', '--draft'], { cwd });
  expect(target.calls('get_report').map((call) => call.arguments)).toContainEqual({ year: '1999' });
});

it('probes a declared pair whose tools are renamed', async () => {
  const byKey = object({ which: string() }, ['which']);
  const target = server({
    state: {},
    tools: [
      writer('stash', 'Adds a thing.', object({ which: string(), what: string() }, ['which', 'what']), {
        run: ({ which, what }, state) => Object.assign(state, { [which]: what }) && text('Kept.'),
      }),
      tool('peek', {
        inputSchema: byKey,
        run: ({ which }, state) => (state[which] ? json({ which, what: state[which] }) : refuse('Not found')),
      }),
    ],
  });
  const cwd = projectOf(target, {
    probes: { pairs: [{ create: 'stash', key: 'which', read: 'peek', readKey: 'which' }] },
  });
  await rename(cwd, 'stash', 'add_thing', '--rename-input', 'which=name');
  await rename(cwd, 'peek', 'get_thing', '--rename-input', 'which=name');
  const { probes } = (await cli(['test', '--draft', '--probes', '--allow-writes', '--json'], { cwd })).json();
  expect(probes).toContainEqual(expect.objectContaining({ tool: 'add_thing', verdict: 'pass' }));
});
