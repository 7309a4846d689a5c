import { describe, expect, it } from 'vitest';
import { baselineFailure, withBaseline } from '../../../../src/grade/score/baseline.js';
import { test } from '../../../../src/index.js';
import { findingOf, object, rulesOf, server, string, tool, writer } from '../../../support/fixtures.js';
import { LIBRARY_CASES, TABLE_CASES } from './cases.js';
import { library, tables } from './library.js';

const ALL = { probes: true, allowWrites: true };
const where = ({ probes }, verdict) =>
  probes.filter((one) => one.verdict === verdict).map(({ probe, input }) => [probe, input].join(' ').trim());

describe.each([
  ['a library', library, LIBRARY_CASES],
  ['a set of tables', tables, TABLE_CASES],
])('%s', (_, make, cases) => {
  it('that is correct passes each of those checks, and keeps nothing of ours', async () => {
    const report = await test(make(null), ALL);
    expect([rulesOf(report), report.leftBehind]).toEqual([[], []]);
    expect(where(report, 'pass')).toEqual(
      expect.arrayContaining(cases.map(([, probe, , , input]) => [probe, input].join(' ').trim())),
    );
  });

  it.each(cases)('with the fault %s fails the %s probe', async (bug, probe, rule, severity, input) => {
    const report = await test(make(bug), ALL);
    expect(where(report, 'fail')).toContain([probe, input].join(' ').trim());
    expect(findingOf(report, rule).severity).toBe(severity);
  });
});

it('changes and deletes rows only by conditions that hold a mark, and inserts into the real table', async () => {
  const target = tables(null);
  await test(target, ALL);
  const real = (name) => target.calls(name).filter((call) => call.arguments.table === 'moths');
  expect(real('create_row').length).toBeGreaterThan(0);
  const aimed = [...real('update_rows'), ...real('delete_rows')];
  expect(new Set(aimed.map(({ name }) => name)).size).toBe(2);
  for (const call of aimed) expect(Object.values(call.arguments.conditions)).toEqual([expect.stringMatching(/^assay/)]);
});

it('sends no statement that writes without --allow-writes', async () => {
  const target = tables('writes');
  const report = await test(target, { probes: true });
  expect(JSON.stringify(target.calls())).not.toMatch(/INSERT/);
  expect(where(report, 'unknown')).toContain('statement-writes');
});

it('gives an input that could not be tried a verdict of its own', async () => {
  const inputSchema = object({ colour: string({ enum: ['red', 'blue'] }), owner: string() });
  const run = ({ colour }) =>
    json([{ colour: 'red' }, { colour: 'blue' }].filter((kite) => !colour || kite.colour === colour));
  const report = await test(server([tool('list_kites', { inputSchema, run })]), { probes: true });
  expect([where(report, 'pass'), where(report, 'unknown')]).toEqual([
    expect.arrayContaining(['filter colour']),
    expect.arrayContaining(['filter owner']),
  ]);
});

it('finds a filter that is ignored on lines under headings', async () => {
  const chores = (run) => server([tool('list_chores', { inputSchema: object({ status: string() }), run })]);
  const faulty = chores(() => text('Open:\n  CH-1 - Sweep\n  CH-2 - Dust\nDone:\n  CH-3 - Mop'));
  const correct = chores(({ status }) =>
    text(
      ['Open:\n  CH-1 - Sweep\n  CH-2 - Dust', 'Done:\n  CH-3 - Mop']
        .filter((group) => group.startsWith(status ?? ''))
        .join('\n') || 'No chores found.',
    ),
  );
  expect(rulesOf(await test(faulty, { probes: true }))).toEqual(['probe-filter']);
  expect(where(await test(correct, { probes: true }), 'pass')).toContain('filter status');
});

it('holds a server to a flag that had an effect in the baseline, although ignoring it is no finding', async () => {
  const [before, same, after] = [
    await test(library(null), ALL),
    await test(library(null), ALL),
    await test(library('flag-ignored'), ALL),
  ];
  expect(rulesOf(after)).toEqual([]);
  expect(baselineFailure(withBaseline(same, before))).toBeNull();
  expect(baselineFailure(withBaseline(after, before))).toMatch(/list_books\.verbose/);
});

it.each([
  ['is lost', () => text('Saved.'), ['probe-round-trip']],
  ['is kept', ({ name }, { plants }) => plants.push({ id: plants.length + 1, name }) && text('Saved.'), []],
])('enters the scope that reads found, and sees that a write %s', async (_, run, rules) => {
  const connectionId = string();
  const target = server({
    state: { plants: [{ id: 1, species: 'fern' }] },
    tools: [
      tool('list_connections', { run: () => json([{ connectionId: 'main' }]) }),
      tool('list_plants', {
        inputSchema: object({ connectionId }, ['connectionId']),
        run: ({ connectionId }, { plants }) => (connectionId === 'main' ? json(plants) : refuse('No such connection')),
      }),
      writer('create_plant', 'Creates a plant.', object({ connectionId, name: string() }, ['connectionId', 'name']), {
        run,
      }),
    ],
  });
  expect(rulesOf(await test(target, ALL))).toEqual(rules);
  expect(new Set(target.calls('create_plant').map((call) => call.arguments.connectionId))).toEqual(new Set(['main']));
});

it.each([
  ['a log of calls', 'get_recent_calls', (_, { log }) => json(log)],
  [
    'a list of the collections',
    'list_collections',
    (_, { log }) => json([{ name: 'plants' }, ...log.map(({ collection }) => ({ name: collection }))]),
  ],
])('takes %s for no proof that a document was stored', async (_, name, run) => {
  const inputSchema = object({ collection: string(), document: { ...string(), type: 'object' } }, [
    'collection',
    'document',
  ]);
  const insert = writer('insert_document', 'Inserts a document.', inputSchema, {
    run: (sent, { log }) => log.push({ tool: 'insert_document', ...sent }) && json({ inserted: 1 }),
  });
  const report = await test(server({ state: { log: [] }, tools: [tool(name, { run }), insert] }), ALL);
  expect(report.probes.filter(({ tool, verdict }) => tool === 'insert_document' && verdict === 'pass')).toEqual([]);
});

it.each([
  ['orders', 'tickets'],
  ['tickets', 'orders'],
])('finds the one table whose dates cannot be matched, when %s is listed before %s', async (...names) => {
  const rows = ['open', 'shut', 'open', 'late'].map((state, at) => ({
    id: at + 1,
    state,
    created_at: `2026-03-0${at + 1}T10:00:00.000Z`,
  }));
  const inputSchema = object({ collection: string(), filter: { type: 'object' } }, ['collection']);
  const run = ({ collection, filter = {} }, { names, rows }) => {
    if (!names.includes(collection)) return refuse('Collection not found');
    const meets = (row) => Object.entries(filter ?? {}).every(([field, value]) => row[field] === value);
    return json(collection === 'tickets' && filter?.created_at ? [] : rows.filter(meets));
  };
  const target = server({
    state: { names, rows },
    tools: [
      tool('list_collections', { run: (_, { names }) => json(names.map((name) => ({ name }))) }),
      tool('find_documents', { inputSchema, run }),
    ],
  });
  expect(rulesOf(await test(target, { probes: true }))).toContain('probe-conditions');
});
