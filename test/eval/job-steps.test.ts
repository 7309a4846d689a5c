import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it, vi } from 'vitest';
import { CLI, cli, start } from '../support/cli.js';
import { folder, object, server, string, tool, writer } from '../support/fixtures.js';
import { completion, modelProject } from '../support/model-api.js';
import { official } from '../support/official.js';
import { evalIn } from '../support/runs.js';

/** It keeps its orders in memory, so only a shared process can see them. */
const shop = () =>
  server([
    writer('create_order', 'Creates an order.', object({ item: string() }, ['item']), {
      run: ({ item }) => {
        globalThis.order = { id: `A-${process.pid}`, item, status: 'open' };
        return both(globalThis.order);
      },
    }),
    tool('get_order', {
      inputSchema: object({ id: string() }, ['id']),
      run: ({ id }) => (globalThis.order?.id === id ? both(globalThis.order) : refuse('No such order.')),
    }),
    writer('cancel_order', 'Cancels an order.', object({ id: string() }, ['id']), {
      run: () => both(Object.assign(globalThis.order, { status: 'cancelled' })),
    }),
    writer('delete_order', 'Deletes an order.', object({ id: string() }, ['id'])),
    tool('stock_level', { annotations: undefined, description: 'The level.' }),
  ]);
const ID = { id: '{{made.data.id}}' };
const FIXTURE = {
  setup: [{ tool: 'create_order', arguments: { item: 'lamp' }, as: 'made' }],
  teardown: [{ tool: 'delete_order', arguments: ID }],
};
const CANCEL = {
  prompt: 'Cancel order {{made.data.id}}.',
  first: { tool: 'cancel_order', arguments: ID },
  allow: ['cancel_order'],
  after: [{ tool: 'get_order', arguments: ID, expect: { data: { status: 'cancelled' } } }],
};
const jobsIn = (target, file, others = {}) =>
  folder({ 'a.jobs.json': { target: target.line, name: 'shop', runs: 1, harness: 'fake', ...file }, ...others });
const namesOf = (target) => target.calls().map(({ name }) => name);

describe("a job's steps", () => {
  it('set up, check and tear down in the process that the agent uses, for each attempt', async () => {
    const target = shop();
    const { summary, attempts, eventsOf } = await evalIn(jobsIn(target, { ...FIXTURE, runs: 2, jobs: [CANCEL] }));
    expect(summary.cells).toMatchObject([{ passed: 2, metrics: { rightFirstCall: { passed: 2 } } }]);
    const attempt = ['create_order', 'get_order', 'cancel_order', 'get_order', 'delete_order'];
    expect(namesOf(target)).toEqual(['create_order', 'get_order', 'delete_order', ...attempt, ...attempt]);
    const events = eventsOf(attempts[0]);
    expect(events[0].text).toMatch(/^Cancel order A-\d+\.$/);
    expect(events.filter(({ mcp }) => mcp).map(({ mcp }) => mcp.tool)).toEqual(['cancel_order']);
  });

  it('fail an agent that only says that it did the job, and still tear down', async () => {
    const target = shop();
    const harness = { use: 'fake', script: [[{ reply: 'It is cancelled.' }]] };
    const { attempts } = await evalIn(jobsIn(target, { ...FIXTURE, harness, jobs: [CANCEL] }));
    expect(attempts).toMatchObject([
      { outcome: 'fail', reason: expect.stringMatching(/a\.jobs\.json:1: get_order.*"cancelled".*"open"/) },
    ]);
    expect(namesOf(target).at(-1)).toBe('delete_order');
  });

  it('come from a tests file, whose commands run around the server, and feed the ground truth', async () => {
    const tests = {
      setup: [{ run: 'echo up >> log.txt' }, ...FIXTURE.setup],
      teardown: [{ tool: 'get_order', arguments: { id: 'gone' } }, { run: 'echo down >> log.txt' }],
    };
    const get = { tool: 'get_order', arguments: ID };
    const jobs = [{ prompt: 'What was ordered?', first: get, answer: { from: { ...get, pick: 'item' } } }];
    const cwd = jobsIn(shop(), { setup: 'shop.tests.yaml', jobs }, { 'shop.tests.yaml': tests });
    const { stdout } = await cli(['eval'], { cwd });
    expect(stdout).toMatch(/^pass.*Teardown +Data may be left behind\. shop\.tests\.yaml:1: get_order/s);
    expect(readFileSync(join(cwd, 'log.txt'), 'utf8')).toBe('up\ndown\nup\ndown\n');
  });

  it('tear down after Ctrl-C', async () => {
    const { cwd, requests } = await modelProject(() => new Promise(() => {}), {}, 1, {
      setup: [{ run: 'touch data' }],
      teardown: [{ run: 'rm data' }],
    });
    const { child, done } = start(process.execPath, [CLI, 'eval'], { cwd });
    await vi.waitFor(() => expect(requests).toHaveLength(1), 30_000);
    expect(existsSync(join(cwd, 'data'))).toBe(true);
    child.kill('SIGINT');
    expect([(await done).code, existsSync(join(cwd, 'data'))]).toEqual([130, false]);
  });

  it('do not run against another target unless their file is named, nor in a mode that forbids them', async () => {
    const other = shop();
    const cwd = jobsIn(shop(), { ...FIXTURE, jobs: [CANCEL] });
    expect(await evalIn(cwd, ['--target', other.line])).toMatchObject({
      code: 2,
      stderr: expect.stringContaining('name the jobs file'),
    });
    for (const mode of ['dry', 'read-only'])
      expect(await evalIn(cwd, ['a.jobs.json', '--target', other.line, '--mode', mode])).toMatchObject({
        code: 2,
        stderr: expect.stringContaining(mode),
      });
    expect(namesOf(other)).toEqual([]);
    expect((await evalIn(cwd, ['a.jobs.json', '--target', other.line])).summary.cells).toMatchObject([{ passed: 1 }]);
  });

  it('may widen the mode for one job alone, unless --mode forbids it', async () => {
    const target = shop();
    const create = { prompt: 'Order a vase.', first: { tool: 'create_order', arguments: { item: 'vase' } } };
    const cwd = jobsIn(target, {
      jobs: [
        { ...create, name: 'live', mode: 'live' },
        { ...create, name: 'held' },
      ],
    });
    await evalIn(cwd, ['--mode', 'read-only']);
    expect(namesOf(target)).toEqual([]);
    await evalIn(cwd);
    expect(namesOf(target)).toEqual(['create_order']);
  });
});

describe('a server that keeps what an agent writes', () => {
  const counter = () => {
    const path = JSON.stringify(join(folder({ count: '' }), 'count'));
    return server([
      tool('get_count', {
        run: new Function(`return import('node:fs').then((fs) => both({ n: fs.statSync(${path}).size }))`),
      }),
      writer('add_one', 'Adds one.', object(), {
        run: new Function(`appendFileSync(${path}, 'x'); return text('Added.')`),
      }),
    ]);
  };
  const adding = (reply) => ({ use: 'fake', script: [[{ mcp: 'shop/add_one' }, { reply }]] });

  it('gives no later attempt a pass for the deed of an earlier one', async () => {
    const jobs = [{ prompt: 'Add one.', mode: 'live', after: [{ tool: 'get_count', expect: { data: { n: 1 } } }] }];
    const { summary } = await evalIn(jobsIn(counter(), { runs: 3, harness: adding('Done.'), jobs }));
    expect(summary.cells).toMatchObject([{ passed: 1, total: 1, setupFailures: 2 }]);
  });

  it.each([
    ['1', 'pass'],
    ['0', 'fail'],
    ['99', 'fail'],
  ])('judges the answer %s by the state that the agent made', async (reply, outcome) => {
    const jobs = [
      { prompt: 'Add one. How many now?', mode: 'live', answer: { equals: { tool: 'get_count', pick: 'n' } } },
    ];
    expect((await evalIn(jobsIn(counter(), { harness: adding(reply), jobs }))).attempts).toMatchObject([{ outcome }]);
  });
});

it.each([
  [
    { prompt: 'x', answer: { from: { tool: 'get_order', arguments: { id: 'B' } } } },
    'could not be taken: get_order answered "No such order',
  ],
  [
    { ...FIXTURE, prompt: 'x', answer: { from: { tool: 'get_order', arguments: ID, pick: 'colour' } } },
    'is not in what get_order answered',
  ],
  [{ prompt: 'x', answer: { equals: { tool: 'stock_level' } } }, 'add allow: [stock_level]'],
  [{ prompt: 'x', answer: { contains: 'red lamp', excludes: 'red' } }, 'must give "red", and must not'],
  [{ prompt: 'x', setup: [{ run: 'exit 4' }] }, 'The setup failed'],
  [{ prompt: 'x', setup: [{ tool: 'get_order', arguments: { id: 'B' } }] }, 'The setup failed'],
  [{ ...FIXTURE, prompt: 'Cancel {{mad.data.id}}.' }, 'Did you mean made?'],
  [{ ...FIXTURE, prompt: 'Use {{env.HOME}}.' }, 'A model is given no variable'],
  [{ ...FIXTURE, prompt: 'Cancel {{made.data.nr}}.' }, 'The setup gave no made.data.nr'],
  [{ prompt: 'Cancel {{made.data.id}}.' }, 'The setup gave no made.data.id'],
  [{ prompt: 'x', allow: ['cancel_ordr'] }, 'Did you mean cancel_order?'],
  [{ ...FIXTURE, ...CANCEL, allow: undefined }, 'need a write, and the mode is read-only'],
  [{ ...FIXTURE, ...CANCEL, after: [{ tool: 'get_order', arguments: ID }] }, 'pass before the agent has done anything'],
  [{ ...FIXTURE, ...CANCEL, after: [{ tool: 'get_ordr', expect: { error: true } }] }, 'Did you mean get_order?'],
])('finds the mistake of the job %j before a model is asked', async (job, text) => {
  const { cwd, requests } = await modelProject(() => completion('Yes.'), {}, 1, { target: shop().line, jobs: [job] });
  expect(await evalIn(cwd)).toMatchObject({ code: 2, stderr: expect.stringContaining(text) });
  expect(requests).toEqual([]);
});

it('passes a job that only forbids an answer when the agent has used the server, and not when it says nothing', async () => {
  const verdictOf = async (...steps) => {
    const file = {
      allow: ['stock_level'],
      harness: { use: 'fake', script: [steps] },
      jobs: [{ prompt: 'x', answer: { excludes: 'sold out' } }],
    };
    return (await evalIn(jobsIn(shop(), file))).attempts[0].reason;
  };
  const call = { mcp: 'shop/stock_level' };
  expect([
    await verdictOf(call, { reply: 'Two.' }),
    await verdictOf(call, { reply: 'Sold out.' }),
    await verdictOf(),
  ]).toEqual([null, expect.stringContaining('which it must not'), 'The agent never called the server.']);
});

it('starts the jobs for the official filesystem server with answers that it gives, of which some need two tools', async () => {
  const root = folder({ 'todo.txt': 'Order toner\nBook the drill\n', 'plans/launch.md': '# October\n' });
  const { command, args } = official('filesystem', [root]);
  const cwd = folder();
  writeFileSync(join(cwd, 'mcp-assay.config.json'), JSON.stringify({ target: { command, args } }));
  await cli(['eval', 'init'], { cwd });
  const text = readFileSync(join(cwd, 'mcp-assay.jobs.yaml'), 'utf8');
  const { summary, attempts, eventsOf } = await evalIn(cwd, ['--harness', 'fake', '--runs', '1']);
  expect(text.match(/^ {4}answer:/gm)).toHaveLength(summary.planned);
  expect(summary.cells).toMatchObject([{ passed: summary.planned }]);
  expect(attempts.filter((attempt) => eventsOf(attempt).filter(({ mcp }) => mcp).length === 2).length).toBeGreaterThan(
    0,
  );
  writeFileSync(
    join(cwd, 'mcp-assay.jobs.yaml'),
    `${text}harness: { use: fake, script: [[{ reply: I cannot say. }]] }\n`,
  );
  expect((await evalIn(cwd, ['--runs', '1'])).summary.cells).toMatchObject([{ passed: 0, total: summary.planned }]);
}, 180_000);

it('fails a job whose intended call is answered with a failure in the data alone', async () => {
  const target = server([tool('get_order', { run: () => both({ error: 'No such order.' }) })]);
  const { attempts } = await evalIn(jobsIn(target, { jobs: [{ prompt: 'x', first: 'get_order' }] }));
  expect(attempts).toMatchObject([{ outcome: 'fail', reason: expect.stringContaining('get_order failed') }]);
});

it('starts jobs for JSON that a framework wraps as one text', async () => {
  const run = () => {
    const text = JSON.stringify(['office', 'supply']);
    return { content: [{ type: 'text', text }], structuredContent: { result: text } };
  };
  const cwd = folder();
  await cli(['eval', 'init', server([tool('list_tags', { run })]).line], { cwd });
  const { attempts, eventsOf } = await evalIn(cwd, ['--harness', 'fake', '--runs', '1']);
  expect(eventsOf(attempts[0]).find(({ type }) => type === 'truth').values).toEqual(['office', 'supply']);
});

it('starts no job that asks for markup, or for a word of success', async () => {
  const target = server([
    tool('list_chores', { run: () => text('- [ ] **#4** Water the ferns in the upstairs hall `#home`') }),
    tool('check_chores', { run: () => text('Success') }),
  ]);
  const cwd = folder();
  expect((await cli(['eval', 'init', target.line], { cwd })).stdout).toContain('no job for check_chores');
  const { attempts, eventsOf } = await evalIn(cwd, ['--harness', 'fake', '--runs', '1']);
  expect(attempts.map((one) => eventsOf(one).find(({ type }) => type === 'truth').values)).toEqual([
    ['Water the ferns in the upstairs hall'],
  ]);
});

it('starts a job that asks for what tells the lines of a list apart', async () => {
  const run = () => text(['Alice', 'Bob', 'Carol'].map((name) => `- **${name}** (active member)`).join('\n'));
  const cwd = folder();
  await cli(['eval', 'init', server([tool('list_members', { run })]).line], { cwd });
  const { attempts, eventsOf } = await evalIn(cwd, ['--harness', 'fake', '--runs', '1']);
  expect(eventsOf(attempts[0]).find(({ type }) => type === 'truth').values).toEqual(['Alice', 'Bob', 'Carol']);
});

it('stops before any attempt when a step of the setup answers with data that reports a failure', async () => {
  const target = server([tool('get_ready', { run: () => json({ ok: false, error: 'No such shop' }) })]);
  const runWith = (step) => evalIn(jobsIn(target, { harness: 'fake', jobs: [{ prompt: 'x', setup: [step] }] }));
  expect(await runWith({ tool: 'get_ready' })).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('reports a failure'),
  });
  expect((await runWith({ tool: 'get_ready', expect: { data: { ok: false } } })).attempts).toHaveLength(1);
});
