import { readdirSync, readFileSync } from 'node:fs';
import { basename } from 'node:path';
import { describe, expect, it } from 'vitest';
import { test } from '../../../../src/index.js';
import { cli } from '../../../support/cli.js';
import {
  file,
  findingOf,
  folder,
  integer,
  object,
  rulesOf,
  server,
  string,
  tool,
  writer,
} from '../../../support/fixtures.js';
import { official } from '../../../support/official.js';
import { PROBE_CASES } from './cases.js';
import { pantry, tickets } from './servers.js';

const ALL = { probes: true, allowWrites: true };
const where = ({ probes }, verdict) =>
  probes.filter((one) => one.verdict === verdict).map((one) => `${one.probe} ${one.tool}`);

describe.each([
  ['assigned IDs, JSON', tickets, false],
  ['assigned IDs, plain text', tickets, true],
  ['picked keys, JSON', pantry, false],
  ['picked keys, plain text', pantry, true],
])('%s', (_, make, plain) => {
  it('passes every probe when it is correct, touches only its own records and leaves none', async () => {
    const target = make(null, plain);
    const report = await test(target, ALL);
    expect(report.probes.filter(({ verdict }) => verdict === 'pass').map(({ probe }) => probe)).toEqual(
      expect.arrayContaining(PROBE_CASES.map(([, probe]) => probe)),
    );
    expect(report).toMatchObject({ parts: { effects: 1 }, leftBehind: [] });
    expect(rulesOf(report)).toEqual([]);
    const writes = target.calls().filter(({ name }) => !/^(list|get|read)_/.test(name));
    expect(JSON.stringify(writes)).not.toMatch(/jam-|"ticket_id":[1-7]\b/);
  });

  it.each(PROBE_CASES)('with the fault %s fails %s, and no other probe', async (bug, probe, rule, severity) => {
    const report = await test(make(bug, plain), ALL);
    // A list that hides its cursor also has no way to its next page.
    const failed = report.probes.filter((one) => one.verdict === 'fail' && !(bug === 'cap' && one.probe === 'paging'));
    expect(failed.length).toBeGreaterThan(0);
    for (const one of failed)
      expect(one).toMatchObject({ probe, rule, calls: expect.arrayContaining([expect.anything()]) });
    expect(findingOf(report, rule).severity).toBe(severity);
    if (severity === 'error') expect(report.grade).toBe('C');
  });
});

it('writes nothing without --allow-writes, and says what would settle the write probes', async () => {
  const target = tickets('overwrite', false);
  const report = await test(target, { probes: true });
  expect(target.calls().filter(({ name }) => /^(create|update|delete)/.test(name))).toEqual([]);
  expect(report.probes).toContainEqual(
    expect.objectContaining({
      tool: 'create_ticket',
      verdict: 'unknown',
      settle: expect.stringContaining('--allow-writes'),
    }),
  );
  expect((await test(target)).probes).toBeNull();
});

it('counts what a probe proves toward annotation accuracy, and finds the same twice', async () => {
  const [first, second] = [
    await test(tickets('idempotence', false), ALL),
    await test(tickets('idempotence', false), ALL),
  ];
  expect(first.metrics.annotationAccuracy).toBe(0.8);
  expect(second.findings.map(({ key, message, evidence }) => [key, message, evidence])).toEqual(
    first.findings.map(({ key, message, evidence }) => [key, message, evidence]),
  );
});

it('is unknown, and no pass, with too few records', async () => {
  const report = await test(
    server([tool('list_birds', { inputSchema: object({ limit: integer() }), run: () => json([{ id: 1 }]) })]),
    { probes: true },
  );
  expect(where(report, 'unknown')).toContain('bound list_birds');
  expect(where(report, 'pass')).toEqual(['shape list_birds', 'repeat list_birds']);
});

describe('a search whose reply is a list in text', () => {
  const inputSchema = object({ query: string(), limit: integer() }, ['query']);
  const boundOf = async (run) =>
    (await test(server([tool('search_birds', { inputSchema, run })]), { probes: true })).probes.find(
      ({ probe }) => probe === 'bound',
    ).verdict;

  it.each([
    [
      'English',
      () => text('# Results\n\nNo birds were found.\n\nTry:\n- fewer words\n- a Latin name\n- another region'),
    ],
    ['German', () => text('Keine Treffer. Tipps:\n- weniger Wörter\n- lateinischer Name\n- andere Region')],
  ])('is not blamed for the length of its advice in %s', async (_, run) => {
    expect(await boundOf(run)).toBe('unknown');
  });

  it('is blamed for too many matches', async () => {
    expect(await boundOf(({ query }) => text(query.length > 3 ? 'None.' : '- lark\n- swan\n- crane'))).toBe('fail');
  });
});

it.each([
  [
    'takes a folder',
    'The directory of the project.',
    ({ limit }) => json({ commits: [1, 2, 3, 4].slice(0, limit).map((id) => ({ id })) }),
  ],
  [
    'gives structured ones',
    'A path.',
    ({ limit }) => both({ commits: [1, 2, 3, 4].slice(0, limit).map((id) => ({ id })) }),
  ],
])('counts records and not lines for a tool that %s', async (_, description, run) => {
  const inputSchema = object({ path: string({ description }), limit: integer() }, ['path']);
  expect(where(await test(server([tool('get_history', { inputSchema, run })]), { probes: true }), 'pass')).toContain(
    'bound get_history',
  );
});

describe('a writer that is classed as risky', () => {
  const shop = () =>
    server([
      writer('create_order', 'Places a new order.', object({ customer: string() }, ['customer']), {
        run: ({ customer }) => {
          globalThis.orders ??= [];
          globalThis.orders.push({ id: `A-${globalThis.orders.length + 1}`, customer });
          return json(globalThis.orders.at(-1));
        },
      }),
      writer('update_order', 'Changes an order.', object({ id: string() }, ['id']), { run: () => text('Done.') }),
      tool('list_orders', { run: () => json(globalThis.orders ?? []) }),
    ]);

  it('gets the one call that --allow grants, and the report says how to probe it', async () => {
    const target = shop();
    const { probes } = await test(target, { ...ALL, allow: ['create_order'] });
    expect(target.calls().filter(({ name }) => name === 'create_order')).toHaveLength(1);
    expect(target.calls()).toContainEqual(expect.objectContaining({ name: 'update_order', arguments: { id: 'A-1' } }));
    expect(probes).toContainEqual(
      expect.objectContaining({
        tool: 'create_order',
        verdict: 'unknown',
        settle: expect.stringContaining('probes.pairs'),
      }),
    );
  });

  it('is not listed as skipped once a declared pair has called it', async () => {
    const report = await test(shop(), {
      allowWrites: true,
      probes: { pairs: [{ create: 'create_order', read: 'list_orders' }] },
    });
    expect(where(report, 'pass')).toContain('round-trip create_order');
    expect(report.skipped).toEqual([]);
  });
});

it('repeats its own path in an input that confirms it, and so cleans up', async () => {
  const path = string();
  const target = server([
    writer('create_note', 'Creates a note.', object({ path, content: string() }, ['path', 'content']), {
      run: ({ path, content }) => {
        globalThis.notes = { ...globalThis.notes, [path]: content };
        return text('Saved.');
      },
    }),
    writer('delete_note', 'Deletes a note.', object({ path, confirmPath: path }, ['path', 'confirmPath']), {
      run: ({ path, confirmPath }) =>
        path === confirmPath && globalThis.notes[path] && delete globalThis.notes[path]
          ? text('Deleted.')
          : refuse('Not found'),
    }),
    tool('read_note', {
      inputSchema: object({ path }, ['path']),
      run: ({ path }) => (globalThis.notes?.[path] ? text(globalThis.notes[path]) : refuse('Not found')),
    }),
  ]);
  const report = await test(target, ALL);
  expect([report.leftBehind, where(report, 'pass')]).toEqual([[], expect.arrayContaining(['delete delete_note'])]);
});

it('finds a limit that only the description offers', async () => {
  const birds = tool('search_birds', {
    description: 'Finds birds. Pass limit to get fewer.',
    run: () => json([1, 2, 3, 4].map((id) => ({ id }))),
  });
  expect(findingOf(await test(server([birds]), { probes: true }), 'probe-bound').message).toMatch(/its schema lacks/);
});

it('takes pairs and bounds from the config, where names say nothing', async () => {
  const { line } = server({
    state: { things: {} },
    tools: [
      writer('stash', 'Keeps a thing.', object({ label: string(), stuff: string() }, ['label', 'stuff']), {
        run: ({ label, stuff }, { things }) => Object.assign(things, { [label]: things[label] ?? stuff }) && text('ok'),
      }),
      tool('gander', {
        inputSchema: object({ which: string() }, ['which']),
        run: ({ which }, { things }) => (things[which] ? text(things[which]) : refuse('Not found')),
      }),
      writer('toss', 'Gets rid of a thing.', object({ which: string() }, ['which']), {
        run: ({ which }, { things }) => (things[which] && delete things[which] ? text('ok') : refuse('Not found')),
      }),
      tool('list_birds', { inputSchema: object({ how_many: integer() }), run: () => json([1, 2, 3, 4]) }),
    ],
  });
  const probes = {
    pairs: [{ create: 'stash', key: 'label', read: 'gander', readKey: 'which', delete: 'toss', deleteKey: 'which' }],
    bounds: [{ tool: 'list_birds', input: 'how_many' }],
  };
  const run = (settings) =>
    cli(['test', '--probes', '--allow-writes', '--json'], {
      cwd: folder({ 'mcp-assay.config.json': { target: line, probes: settings } }),
    });
  const report = (await run(probes)).json();
  expect([where(report, 'fail'), report.leftBehind]).toEqual([['overwrite stash', 'bound list_birds'], []]);
  expect(await run({ bounds: [{ tool: 'list_birds', input: 'howmany' }] })).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('Did you mean how_many'),
  });
});

it("deletes none of the user's records when IDs are positions in a sorted list", async () => {
  const path = file('todos.json', '');
  const target = server({
    state: { path, todos: ['Zoo', 'apple', 'bread', 'milk'] },
    tools: [
      tool('list_todos', { run: (_, { todos }) => json(todos.map((one, index) => ({ id: index + 1, text: one }))) }),
      writer('add_todo', 'Adds a todo.', object({ text: string() }, ['text']), {
        run: (args, { todos }) => todos.push(args.text) && json({ id: todos.sort().indexOf(args.text) + 1 }),
      }),
      writer('remove_todo', 'Removes a todo.', object({ id: integer() }, ['id']), {
        run: ({ id }, state) =>
          state.todos[id - 1]
            ? (appendFileSync(state.path, `${state.todos.splice(id - 1, 1)[0].slice(0, 5)}\n`) ?? text('Removed'))
            : refuse('Not found'),
      }),
    ],
  });
  const report = await test(target, ALL);
  expect(new Set(readFileSync(path, 'utf8').trim().split('\n'))).toEqual(new Set(['assay']));
  expect([where(report, 'fail'), report.leftBehind]).toEqual([[], []]);
});

it.each([
  ['is rate-limited', (_, { notes }) => (notes.length > 7 ? refuse('Rate limit exceeded') : json(notes))],
  ['shows one page', (_, { notes }) => json({ notes: notes.slice(0, 10), total: notes.length })],
])('does not take records for lost when the reader %s', async (_, run) => {
  const create = writer('create_note', 'Saves a note.', object({ text: string() }, ['text']), {
    run: (args, { notes }) => notes.push(args) && text('Saved'),
  });
  const target = server({ state: { notes: [] }, tools: [tool('list_notes', { run }), create] });
  const report = await test(target, ALL);
  expect([where(report, 'fail'), where(report, 'unknown')]).toEqual([
    [],
    expect.arrayContaining(['parallel-writes create_note']),
  ]);
  const written = target.calls('create_note').map((call) => call.arguments.text);
  expect(report.leftBehind).toHaveLength(new Set(written.filter((text) => typeof text === 'string')).size);
});

it('does not take the echo of a search for the record', async () => {
  const named = object({ name: string() }, ['name']);
  const target = server({
    state: { pets: {} },
    tools: [
      tool('search_pets', {
        inputSchema: object({ query: string() }, ['query']),
        run: ({ query }, { pets }) =>
          json({ query, pets: Object.values(pets).filter(({ name }) => name.includes(query)) }),
      }),
      writer('add_pet', 'Adds a pet.', object({ name: string(), text: string() }, ['name', 'text']), {
        run: (pet, { pets }) => Object.assign(pets, { [pet.name]: pet }) && text('Added'),
      }),
      writer('delete_pet', 'Deletes a pet.', named, {
        run: ({ name }, { pets }) => (pets[name] && delete pets[name] ? text('Deleted') : refuse('Not found')),
      }),
    ],
  });
  const report = await test(target, ALL);
  expect([where(report, 'fail'), where(report, 'pass'), report.leftBehind]).toEqual([
    [],
    expect.arrayContaining(['delete delete_pet']),
    [],
  ]);
});

it("keeps a declared pair off the user's records too", async () => {
  const save = writer('save_note', 'Saves a note.', object({ slot: integer(), text: string() }, ['slot', 'text']));
  const target = server([tool('list_notes'), save]);
  await test(target, { allowWrites: true, probes: { pairs: [{ create: 'save_note', read: 'list_notes' }] } });
  expect(target.calls('save_note')).toEqual([]);
});

describe('the official servers', () => {
  it("memory loses a second write and parallel writes, gets a C, and keeps the user's entity", async () => {
    const ada = '{"type":"entity","name":"Ada","entityType":"person","observations":["likes tea"]}';
    const store = file('memory.jsonl', ada);
    const report = await test(official('memory', [], { MEMORY_FILE_PATH: store }), ALL);
    expect(report).toMatchObject({ grade: 'C', leftBehind: [] });
    expect(findingOf(report, 'probe-silent-noop')).toMatchObject({ tools: ['create_entities'], severity: 'error' });
    expect(where(report, 'fail')).toContain('parallel-writes create_entities');
    expect(rulesOf(report, ['error']).sort()).toEqual(['probe-parallel-writes', 'probe-silent-noop']);
    expect(readFileSync(store, 'utf8').trim()).toBe(ada);
  });

  it("filesystem's write_file passes, only its tail is off by one, and what is left is listed", async () => {
    const root = folder({ 'notes.txt': 'a\nb\nc\nd\ne\n' });
    const report = await test(official('filesystem', [root]), ALL);
    expect(where(report, 'pass')).toEqual(expect.arrayContaining(['round-trip write_file', 'overwrite write_file']));
    expect(where(report, 'fail')).toEqual(['bound read_file', 'bound read_text_file']);
    expect(readFileSync(`${root}/notes.txt`, 'utf8')).toBe('a\nb\nc\nd\ne\n');
    expect(readdirSync(root)).toEqual(expect.arrayContaining(report.leftBehind.map(({ key }) => basename(key))));
    expect(report.leftBehind.length).toBeGreaterThan(10);
  });

  it.each(['everything', 'sequential-thinking'])('%s fails no probe', async (name) => {
    expect(where(await test(official(name), { probes: true }), 'fail')).toEqual([]);
  });
});
