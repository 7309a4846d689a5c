import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { cli } from '../support/cli.js';
import { folder, integer, object, server, string, tool, writer } from '../support/fixtures.js';
import { evalIn } from '../support/runs.js';

const shop = () =>
  server([
    tool('get_total', { inputSchema: object({ shelf: integer() }), run: () => both({ total: 12 }) }),
    tool('stock_level', { annotations: undefined, description: 'The level.' }),
    writer('add_item', 'Adds an item.', object({ name: string() }, ['name'])),
  ]);
const fake = (...steps) => ({ use: 'fake', script: [steps] });
const jobsIn = (target, file) =>
  folder({ 'a.jobs.json': { target: target.line, name: 'shop', runs: 1, harness: 'fake', ...file } });
const STEPS = [
  { mcp: 'shop/get_total' },
  { mcp: 'shop/get_total', arguments: { shelf: 'x' } },
  { mcp: 'shop/stock_level' },
  { mcp: 'shop/add_item', arguments: { name: 'x' } },
];

describe('what reaches the server', () => {
  it.each([
    [
      'read-only',
      ['get_total', 'get_total'],
      ['server', 'server', 'read-only', 'read-only'],
      [true, false, false, false],
    ],
    ['dry', [], Array(4).fill('dry'), [true, false, true, true]],
    ['mock', [], Array(4).fill('mock'), [true, true, false, false]],
    ['live', ['get_total', 'get_total', 'stock_level', 'add_item'], Array(4).fill('server'), [true, false, true, true]],
  ])('in %s', async (mode, reached, answerers, oks) => {
    const target = shop();
    const cwd = jobsIn(target, {
      mode,
      harness: fake(...STEPS),
      mocks: [{ tool: 'get_total', result: { total: 3 } }],
      jobs: [{ prompt: 'Count.' }],
    });
    const { attempts, eventsOf } = await evalIn(cwd);
    const calls = eventsOf(attempts[0]).filter(({ mcp }) => mcp);
    expect([
      target.calls().map(({ name }) => name),
      calls.map(({ answeredBy }) => answeredBy),
      calls.map(({ ok }) => ok),
    ]).toEqual([reached, answerers, oks]);
  });

  it('answers from a saved run, and says mock in every report', async () => {
    const target = shop();
    const cwd = jobsIn(target, {
      mode: 'mock',
      recording: 'saved.json',
      jobs: [{ prompt: 'Count.', first: 'get_total', answer: 12 }],
    });
    await cli(['test', target.line, '--save', 'saved.json'], { cwd });
    const made = target.calls().length;
    const { stdout } = await cli(['eval', '--junit', 'out.xml', '--out', '.mcp-assay/runs/one'], { cwd });
    expect(stdout).toMatch(/^pass/);
    expect(target.calls()).toHaveLength(made);
    const reports = [
      stdout,
      ...['out.xml', '.mcp-assay/runs/one/summary.md'].map((name) => readFileSync(join(cwd, name), 'utf8')),
      (await cli(['scorecard'], { cwd })).stdout,
    ];
    for (const report of reports) expect(report).toContain('(mock');
  });
});

it('does not count a wrong answer whose ground truth moved', async () => {
  const target = server([
    tool('get_total', { run: () => both({ total: 12 }) }),
    tool('get_visits', {
      run: () => both({ visits: Date.now() }),
    }),
  ]);
  const job = (name, pick) => ({ name, prompt: 'How many?', answer: { from: { tool: name, pick } } });
  const cwd = jobsIn(target, {
    harness: fake({ reply: '99' }),
    jobs: [job('get_total', 'total'), job('get_visits', 'visits')],
  });
  const { summary } = await evalIn(cwd);
  expect(summary.cells).toMatchObject([{ passed: 0, total: 1, moved: 1 }]);
  expect(summary.evals.map(({ verdict }) => verdict)).toEqual(['fail', null]);
});

it('suggests jobs that run, without writing a secret or touching an existing file', async () => {
  const cwd = folder();
  expect((await cli(['eval', 'init', '--sample'], { cwd })).code).toBe(0);
  const text = readFileSync(join(cwd, 'mcp-assay.jobs.yaml'), 'utf8');
  expect(text).toContain('prompt: Which notes do I have? Give me each title.');
  expect((await evalIn(cwd, ['--harness', 'fake', '--fail-under', '1'])).summary).toMatchObject({
    planned: 25,
    gateFailures: [],
    cells: [{ passed: 25 }],
  });
  expect(await cli(['eval', 'init', '--sample'], { cwd })).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('exists'),
  });
  await cli(['eval', 'init', shop().line, '--env', 'API_KEY=k3y-0123456789', '--out', 'b.jobs.yaml'], { cwd });
  expect(readFileSync(join(cwd, 'b.jobs.yaml'), 'utf8')).toContain('API_KEY: ${API_KEY}');
});

it('keeps both verdicts of a review, and reads the scorecard from the failure down to a finding', async () => {
  const harness = {
    use: 'fake',
    script: [[{ mcp: 'notes/search_notes', arguments: { query: 'x' } }, { reply: 'None.' }]],
  };
  const cwd = folder({
    'a.jobs.json': {
      target: { sample: true },
      name: 'notes',
      runs: 2,
      harness,
      jobs: [{ prompt: 'List them.', first: 'list_notes', answer: 'Groceries' }],
    },
  });
  await cli(['test', '--sample'], { cwd });
  const { code, attempts } = await evalIn(cwd, ['--fail-under', '0.9']);
  expect(code).toBe(1);
  const card = (await cli(['scorecard', '--json'], { cwd })).json();
  expect(card.metrics).toHaveLength(15);
  expect(card.metrics[8]).toMatchObject({ measures: [], command: 'mcp-assay apps' });
  expect(card.readings).toMatchObject([
    {
      failed: 2,
      causes: [{ habit: 'began with the wrong call', finding: { key: expect.stringContaining('search_notes') } }],
    },
  ]);

  const walked = await cli(['review'], { cwd, input: '\no\nThe job is unfair.\n' });
  expect(walked.stdout).toMatch(/tool +mcp__notes__search_notes.*1 verdict overturned.*flaky/s);
  const { stdout } = await cli(['review', attempts[1].id], { cwd });
  expect(stdout).toMatch(/fail +The answer lacks.*review +pass: The job is unfair\./s);
  writeFileSync(join(cwd, 'other.json'), JSON.stringify({ serverInfo: { name: 'other' }, tools: [tool('list_a')] }));
  await cli(['lint', 'other.json'], { cwd });
  expect((await cli(['scorecard', '--json'], { cwd })).json()).toMatchObject({
    readings: [],
    notes: [expect.stringContaining('another server')],
  });
});

it.each([
  [{ jobs: [{ promt: 'x' }] }, 'Did you mean prompt?'],
  [{ jobs: [{ prompt: 'x', answer: { contain: 'y' } }] }, 'Did you mean contains?'],
  [{ jobs: [{ prompt: 'x', answer: { matches: '(' } }] }, 'expected a regular expression'],
  [{ jobs: [{ prompt: 'x', first: 'get_totl' }] }, 'Did you mean get_total?'],
  [
    { target: { sample: true }, jobs: [{ prompt: 'x', first: { tool: 'search_notes', arguments: { qeury: 'x' } } }] },
    'Did you mean query?',
  ],
  [{ jobs: [{ prompt: 'x' }, { prompt: 'x' }] }, 'given twice'],
  [{ mode: 'mock', jobs: [{ prompt: 'x' }] }, 'no results to answer with'],
  [{ format: 2, jobs: [{ prompt: 'x' }] }, 'upgrade mcp-assay'],
])('refuses the jobs file %j', async (file, text) => {
  expect(await cli(['eval'], { cwd: jobsIn(shop(), file) })).toMatchObject({
    code: 2,
    stderr: expect.stringContaining(text),
  });
});
