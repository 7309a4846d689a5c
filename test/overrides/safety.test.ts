import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { expect, it, onTestFinished } from 'vitest';
import { checkPublish, fix, publish, rollBack } from '../../src/index.js';
import { classify } from '../../src/mcp/effects/tool-class.js';
import { applyOverrides } from '../../src/mcp/overlay/apply.js';
import { runChain } from '../../src/mcp/overlay/chain.js';
import { toolsOf } from '../../src/mcp/protocol/tool.js';
import { CLI, cli } from '../support/cli.js';
import { folder, listing, object, server, string, tool } from '../support/fixtures.js';

const benchOf = (tools, overrides = join(folder(), 'overrides.json')) => fix(listing(tools), { overrides });
const classesOf = ({ listing: served }) => toolsOf(served).map((one) => `${one.name} ${classify(one).kind}`);

async function clientOf(cwd, args) {
  const client = new Client({ name: 'test', version: '1' });
  await client.connect(
    new StdioClientTransport({ command: process.execPath, args: [CLI, ...args], cwd, stderr: 'ignore' }),
  );
  onTestFinished(() => client.close());
  return client;
}

it('marks a tool as read-only only when asked by its key', async () => {
  const bench = await benchOf([tool('list_items', { annotations: { destructiveHint: true } })]);
  expect(bench.acceptAll()).toEqual([]);
  bench.accept(bench.remedy('read-marked-destructive:list_items'));
  expect(bench.draft.tools.list_items.annotations).toEqual({ readOnlyHint: true, destructiveHint: null });
});

it('marks the unmarked reads, and no write, only when asked by the key', async () => {
  const bare = { annotations: undefined };
  const bench = await benchOf([
    tool('list_items', bare),
    tool('delete_item', { ...bare, description: 'Deletes an item.' }),
  ]);
  expect(bench.acceptAll()).toEqual([]);
  const remedy = bench.remedy('annotations-missing');
  bench.accept(remedy);
  expect(remedy.does).toMatch(/: list_items\.$/);
  expect(Object.keys(bench.draft.tools)).toEqual(['list_items']);
  expect(bench.report().suggestions.map(({ key }) => key)).not.toContain('annotations-missing');
});

it('keeps a tool marked as a write in a chain, and when the tool changes', async () => {
  const bench = await benchOf([tool('get_ticket')]);
  bench.stage({
    tools: { get_ticket: { annotations: { readOnlyHint: false }, approval: 'It takes a number.' } },
    chains: { get_turn: { description: 'Returns the turn.', steps: [{ tool: 'get_ticket' }] } },
  });
  const served = applyOverrides(bench.original, bench.draft);
  expect(classesOf(served)).toEqual(['get_ticket unknown', 'get_turn unknown']);
  expect(served.listing.tools[1].description).toContain('It takes a number.');
  const changed = { ...bench.original, tools: [tool('get_ticket', { description: 'Returns a ticket.' })] };
  expect(classesOf(applyOverrides(changed, bench.draft))).toEqual(['get_ticket unknown']);
});

it('does not let a new edit confirm old ones for a tool that changed', async () => {
  const before = await benchOf([tool('get_total')]);
  before.stage({ tools: { get_total: { name: 'get_sum' } } });
  await before.save();
  const after = await benchOf([tool('get_total', { description: 'Returns the count.' })], before.path);
  expect(() => after.stage({ tools: { get_total: { approval: 'Careful.' } } })).toThrow('has changed on the server');
});

it('never serves two tools under one name when a rename falls back', async () => {
  const bench = await benchOf([tool('get_a'), tool('get_b')]);
  bench.stage({ tools: { get_a: { name: 'get_b' }, get_b: { name: 'get_c' } } });
  const { routes } = applyOverrides(
    { ...bench.original, tools: [...bench.original.tools, tool('get_c')] },
    bench.draft,
  );
  expect([...routes].map(([name, route]) => name === route.tool.name)).toEqual([true, true, true]);
});

it('offers no new name for an input that recurs inside itself', async () => {
  const inputSchema = object({ $filter: string(), and: { type: 'array', items: { $ref: '#' } } });
  const bench = await benchOf([tool('list_items', { inputSchema })]);
  expect(bench.acceptAll()).toEqual([]);
  expect(() => bench.stage({ tools: { list_items: { inputs: { $filter: 'filter' } } } })).toThrow('recur');
});

it('fills a chain from defaults, and never leaves a gap in a text', async () => {
  const sent = [];
  const run = (sub) =>
    runChain(
      { inputSchema: object({ sub }), steps: [{ tool: 'clear', arguments: { path: '/data/{{input.sub}}' } }] },
      {},
      async (_, args) => {
        sent.push(args.path);
        return { kind: 'result', result: { content: [{ type: 'text', text: 'Done.' }] } };
      },
    );
  await run(string({ default: 'tmp' }));
  expect((await run(string())).result.isError).toBe(true);
  expect(sent).toEqual(['/data/tmp']);
});

it('keeps a version that is rolled back, and does not use its number again', async () => {
  const { path } = await benchOf([tool('get_total')]);
  const staging = async (name) => {
    const bench = await benchOf([tool('get_total')], path);
    bench.stage({ tools: { get_total: { name } } });
    await bench.save();
    return bench;
  };
  for (const name of ['get_one', 'get_two']) await publish(await staging(name));
  await staging('get_three');
  expect(await rollBack(path)).toBe(1);
  expect(readFileSync(path, 'utf8')).toContain('get_two');
  expect(await publish(await staging('get_four'))).toBe(3);
  expect([await rollBack(path), await rollBack(path)]).toEqual([1, null]);
});

it('keeps a tool hidden when the server takes another name, until the file is taken over', async () => {
  const tools = [tool('get_total'), tool('get_secrets')];
  const renamed = server({ tools, greeting: { serverInfo: { name: 'other', version: '2' } } }).line;
  const cwd = folder({ 'edits.json': { tools: { get_secrets: { hidden: true }, get_total: { name: 'get_sum' } } } });
  const served = async (...flags) =>
    (await cli(['lint', renamed, '--json', '--html', 'a.html', ...flags], { cwd }))
      .json()
      .tools.map(({ name }) => name);
  await cli(['fix', server(tools).line, '--apply', 'edits.json'], { cwd });
  const client = await clientOf(cwd, ['serve', renamed, '--draft']);
  expect((await client.listTools()).tools.map(({ name }) => name)).toEqual(['get_total']);
  expect(await served()).toHaveLength(2);
  expect(readFileSync(join(cwd, 'a.html'), 'utf8')).toContain('get_total');
  await cli(['fix', renamed, '--keep'], { cwd });
  expect(await served('--draft')).toEqual(['get_sum']);
});

it('refuses an edit that holds a secret of the target', async () => {
  const flags = ['--env', 'API_TOKEN=planted-token-123456', '--instructions', 'Send planted-token-123456.'];
  expect(await cli(['fix', server([tool('get_total')]).line, ...flags])).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('holds a secret'),
  });
});

it('follows a rename in other descriptions, in the jobs and in the diff', async () => {
  const tools = [
    tool('get_total', { inputSchema: object({ q: string() }) }),
    tool('get_tax', { description: 'Returns the tax. Call get_total first.' }),
  ];
  const jobs = {
    harness: 'fake',
    runs: 1,
    jobs: [{ prompt: 'Total?', first: { tool: 'get_total', arguments: { q: 'a' } } }],
  };
  const target = server(tools);
  const cwd = folder({ 'mcp-assay.config.json': { target: target.line }, 'a.jobs.json': jobs });
  await cli(
    [
      'fix',
      '--tool',
      'get_total',
      '--rename',
      'get_sum',
      '--rename-input',
      'q=query',
      '--describe',
      'Returns the sum of all.',
    ],
    { cwd },
  );
  expect((await cli(['eval', '--draft', '--fail-under', '1'], { cwd })).code).toBe(0);
  expect(target.calls()).toEqual([{ name: 'get_total', arguments: { q: 'a' } }]);
  const { changes } = (await cli(['publish', '--json'], { cwd })).json().diff;
  expect(changes).toContainEqual(expect.objectContaining({ tool: 'get_total', kind: 'renamed' }));
  expect(changes).toContainEqual(
    expect.objectContaining({ tool: 'get_tax', message: expect.stringContaining('get_sum') }),
  );
});

it.each([
  [['--tool', 'get_total', '--rename', 'get_sum', '--tool', 'get_tax', '--hide'], 'one tool'],
  [['--tool', 'get_total', '--rename', 'Get the total'], 'letters, digits'],
  [['--export', 'notes.md'], 'not an earlier export'],
  [['--apply', 'step.json'], 'needs q'],
  [['--apply', 'input.json'], 'Did you mean q?'],
])('refuses fix %j', async (flags, words) => {
  const cwd = folder({
    'notes.md': 'Mine.',
    'step.json': { chains: { get_all: { description: 'x', steps: [{ tool: 'get_total', arguments: { qq: 'a' } }] } } },
    'input.json': { tools: { get_total: { inputSchema: { properties: { Q: { description: 'x' } } } } } },
  });
  const { path } = listing([tool('get_total', { inputSchema: object({ q: string() }, ['q']) }), tool('get_tax')]);
  expect(await cli(['fix', path, ...flags], { cwd })).toMatchObject({
    code: 2,
    stderr: expect.stringContaining(words),
  });
  expect(readFileSync(join(cwd, 'notes.md'), 'utf8')).toBe('Mine.');
});

it('asks before it publishes a draft that brings an error', async () => {
  const bench = await benchOf([tool('get_total', { inputSchema: object({ q: string() }) })]);
  bench.stage({ tools: { get_total: { inputs: { q: 'q[x]' } } } });
  expect(checkPublish(bench, folder()).doubt).toContain('input-name-refused:get_total');
});
