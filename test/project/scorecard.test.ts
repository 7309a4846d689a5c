import { expect, it } from 'vitest';
import { cli } from '../support/cli.js';
import { folder, object, server, tool } from '../support/fixtures.js';
import { completion, modelProject } from '../support/model-api.js';
import { evalIn } from '../support/runs.js';

it('passes over a later run that measured nothing', async () => {
  const jobs = [{ prompt: 'My notes?', first: 'list_notes' }];
  const cwd = folder({ 'a.jobs.json': { target: { sample: true }, harness: 'fake', runs: 1, jobs } });
  const { summary } = await evalIn(cwd);
  expect((await evalIn(cwd, ['--harness', 'haiku'])).summary.cells).toMatchObject([{ total: 0 }]);
  expect((await cli(['scorecard', '--json'], { cwd })).json().sources.eval).toBe(summary.startedAt);
});

it('does not say that test was run after lint alone', async () => {
  const cwd = folder();
  await cli(['lint', '--sample'], { cwd });
  expect((await cli(['scorecard'], { cwd })).stdout).toMatch(/^From lint 20/m);
});

it('gives counts, the tools behind its figures, the kinds of errors, and the tokens of the run before', async () => {
  const { cwd } = await modelProject((count) => completion('Yes.', { prompt_tokens: 1000 / count }), {}, 1, {
    target: { sample: true },
  });
  await cli(['test', '--sample'], { cwd });
  await evalIn(cwd);
  await evalIn(cwd);
  const { stdout } = await cli(['scorecard'], { cwd });
  expect(Math.max(...stdout.split('\n').map(({ length }) => length))).toBeLessThanOrEqual(100);
  for (const row of [
    /Tool-list size .* heaviest: \w+_notes? \d+, \w+ \d+, \w+ \d+ 2 /,
    /Default response size at most 5,000 \d+ tokens from list_notes/,
    /Duplicate payload no target \d of \d read tools/,
    /Error size at most 500 1,012 tokens from \w+ \(missed\)/,
    /Error guidance all 5 of 7 errors advise: fix 5, retry 0, ask \d, nothing \d/,
    /Task pass rate every run 1 of 1 /,
    /Tokens per task falling 500 tokens local; last run: 1,000 tokens/,
  ])
    expect(stdout.replace(/\s+/g, ' ')).toMatch(row);
});

it('traces a wrong first call to the tool that was passed over, and not to the inputs of the one that was chosen', async () => {
  const target = server([
    tool('list_orders', { description: undefined }),
    tool('search_products', { inputSchema: object({ x: { type: 'string' } }) }),
  ]).line;
  const harness = { use: 'fake', script: [[{ mcp: 'server/search_products' }]] };
  const cwd = folder({
    'a.jobs.json': { target, harness, runs: 1, jobs: [{ prompt: 'Orders?', first: 'list_orders' }] },
  });
  await cli(['test', target], { cwd });
  await evalIn(cwd);
  const text = (await cli(['scorecard'], { cwd })).stdout.replace(/\s+/g, ' ');
  expect(text).toMatch(/\(search_products in place of list_orders\) likely because .*description-missing:list_orders/);
  expect(text).not.toContain('input-undescribed');
});

it("does not trace a repeated call to the server's answer for a tool that does not exist", async () => {
  const target = server({ tools: [tool('list_orders')], unknownTool: () => text('Error: no such tool') }).line;
  const harness = { use: 'fake', script: [[{ mcp: 'server/list_orders' }, { mcp: 'server/list_orders' }]] };
  const cwd = folder({ 'a.jobs.json': { target, harness, runs: 1, jobs: [{ prompt: 'Orders?', answer: 'A-1' }] } });
  const { findings } = (await cli(['test', target, '--json'], { cwd })).json();
  expect(findings).toContainEqual(expect.objectContaining({ rule: 'failure-as-success', tools: [] }));
  await evalIn(cwd);
  expect((await cli(['scorecard', '--json'], { cwd })).json().readings).toMatchObject([
    { causes: [{ habit: 'repeated a call', tools: ['list_orders'], finding: null }] },
  ]);
});

it.each([
  [
    'list_sales',
    'list_orders',
    { key: 'tools-alike', message: 'list_orders and list_sales have the same description.' },
  ],
  ['list_users', 'list_staff', { key: 'tools-alike', message: 'list_staff and list_users have the same description.' }],
  ['list_shelves', 'list_vans', null],
])(
  'traces a call of %s in place of %s to tools that are alike only if it is among them',
  async (chosen, first, finding) => {
    const listing = (noun, ...names) =>
      names.map((name) => tool(name, { description: `Lists the ${noun} of the shop, with the newest first.` }));
    const target = server([
      ...listing('orders', 'list_orders', 'list_sales'),
      ...listing('people', 'list_staff', 'list_users'),
      ...listing('shelves', 'list_shelves'),
      ...listing('vans', 'list_vans'),
    ]).line;
    const harness = { use: 'fake', script: [[{ mcp: `server/${chosen}` }]] };
    const cwd = folder({ 'a.jobs.json': { target, harness, runs: 1, jobs: [{ prompt: 'What is there?', first }] } });
    await cli(['test', target], { cwd });
    await evalIn(cwd);
    expect((await cli(['scorecard', '--json'], { cwd })).json().readings).toMatchObject([
      { causes: [{ habit: 'began with the wrong call', finding }] },
    ]);
  },
);
