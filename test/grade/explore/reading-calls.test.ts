// A tool that can write may have calls that only read.
import { expect, it } from 'vitest';
import { formatReport, plan, test } from '../../../src/index.js';
import { cli } from '../../support/cli.js';
import { folder, integer, object, rulesOf, server, string, tool, writer } from '../../support/fixtures.js';

const stateOf = ({ tools }, name) => tools.find((one) => one.name === name).state;
const sql = (description, run) => writer('execute_sql', description, object({ sql: string() }, ['sql']), { run });
const database = ({ sql }, { cap }) => {
  if (sql.includes('information_schema')) return refuse('no such table: information_schema.tables');
  if (sql.includes('sqlite_master')) return json([{ table_name: 'plants; DROP TABLE beds' }, { table_name: 'plants' }]);
  if (!sql.includes('FROM plants ')) return refuse('no such table');
  const length = Math.min(Number(/LIMIT (\d+)/.exec(sql)[1]), cap);
  return json(
    Array.from({ length }, (_, id) => ({
      id,
      note: `Likes shade and a damp, well drained soil, in bed ${id * 7919}. `.repeat(2),
    })),
  );
};

it.each([
  [5000, ['result-too-large']],
  [50, []],
])('finds the tables of a SQL tool, reads one with a LIMIT, and sees whether it caps %i rows', async (cap, rules) => {
  const target = server({ state: { cap }, tools: [sql('Executes a SQL statement.', database)] });
  const report = await test(target);
  expect([stateOf(report, 'execute_sql'), rulesOf(report)]).toEqual(['proved', rules]);
  const statements = target.calls('execute_sql').map((call) => call.arguments.sql);
  expect(statements).toContain('SELECT * FROM plants LIMIT 5');
  for (const statement of statements) expect(statement).toMatch(/^SELECT [^;]+ LIMIT \d+$/);
  expect(formatReport(report)).toMatch(/Reads only +execute_sql/);
});

it('proves nothing by a SQL tool that answers every statement alike', async () => {
  expect(
    stateOf(await test(server([sql('Executes a SQL statement.', () => json([{ value: 7 }]))])), 'execute_sql'),
  ).toBe('unproved');
});

it.each([
  ['bills each query', sql('Executes a SQL statement on BigQuery.'), {}],
  ['is for migrations', { ...sql('Applies SQL.'), name: 'apply_migration' }, {}],
  ['is given a statement that writes', sql('Executes a SQL statement.'), { 'execute_sql.sql': 'DELETE FROM plants' }],
  ['is given one for all tools', sql('Executes a SQL statement.'), { sql: 'DELETE FROM plants' }],
])('sends nothing that acts or costs to a SQL tool that %s', async (_, one, args) => {
  const target = server([one]);
  const report = await test(target, { args });
  expect(JSON.stringify(target.calls(one.name))).not.toMatch(args.sql ? /DELETE/ : /sql/);
  expect(stateOf(report, one.name)).not.toBe('proved');
});

it('sends a pipeline that only matches', async () => {
  const inputSchema = object({ pipeline: { type: 'array', items: { type: 'object' }, description: 'Stages.' } }, [
    'pipeline',
  ]);
  const target = server([
    tool('aggregate', { description: 'Runs a MongoDB aggregation.', inputSchema, run: () => json([{ a: 1 }]) }),
  ]);
  await test(target);
  expect(target.calls('aggregate')[0].arguments.pipeline).toEqual([{ $match: {} }, { $limit: 5 }]);
});

it.each([
  ['works', () => json([{ name: 'north' }]), 'proved', []],
  ['is broken', () => refuse('Query failed: column "bedname" does not exist'), 'failed', ['call-failed']],
])('takes each reading branch of an operation, and no other, where it %s', async (_, run, state, rules) => {
  const operation = string({ enum: ['create', 'alter', 'list', 'get_info', 'drop'] });
  const target = server([
    writer(
      'manage_beds',
      'Manages beds: create, alter, list or drop them.',
      object({ operation, bedName: string() }, ['operation']),
      { run },
    ),
  ]);
  const report = await test(target, { probes: true, allowWrites: true });
  expect([stateOf(report, 'manage_beds'), rulesOf(report)]).toEqual([state, rules]);
  expect(new Set(target.calls('manage_beds').map((call) => call.arguments.operation))).toEqual(
    new Set(['list', 'get_info']),
  );
});

const waggle = () =>
  server([
    {
      name: 'waggle',
      description: 'The dance.',
      inputSchema: object({ how_many: integer() }),
      run: () => json([1, 2, 3, 4].map((id) => ({ id }))),
    },
  ]);

it('calls a tool that --reads names as a read, and keeps that in the commands that it prints', async () => {
  const report = (await cli(['test', waggle().line, '--reads', 'waggle', '--json'])).json();
  expect(report.tools).toMatchObject([{ class: 'read', state: 'proved' }]);
  expect(await cli(['test', waggle().line, '--reads', 'wagle'])).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('Did you mean waggle'),
  });
});

it('shows what it infers in a dry run, and takes corrections from the config', async () => {
  const run = (tools, ...flags) =>
    cli(['test', ...flags], { cwd: folder({ 'mcp-assay.config.json': { target: waggle().line, tools } }) });
  const tools = { waggle: { effect: 'read', inputs: { how_many: 'limit' } } };
  expect((await run(tools, '--dry-run')).stdout).toMatch(/waggle +how_many: limit/);
  const { findings } = (await run(tools, '--probes', '--json')).json();
  expect(findings.map(({ rule }) => rule)).toContain('probe-bound');
  expect(await run({ waggle: { inputs: { howmany: 'limit' } } })).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('Did you mean how_many'),
  });
  expect(await run({ waggle: { effect: 'reads' } })).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('effect'),
  });
});

it('stores the model with the evidence, refined by what replies showed', async () => {
  const target = server([
    tool('list_hives', { run: () => json([{ id: 'h-1' }]) }),
    tool('get_hive', { inputSchema: object({ hive_id: string() }, ['hive_id']), run: () => json({ frames: 9 }) }),
  ]);
  const saved = [];
  await test(target, { onEvidence: (evidence) => saved.push(evidence) });
  const keyOf = ({ model }) => model.find(({ name }) => name === 'get_hive').inputs[0];
  expect(keyOf(await plan(target))).toMatchObject({ use: 'key', of: 'hive', confidence: 'medium' });
  expect(keyOf(saved[0])).toMatchObject({
    use: 'key',
    confidence: 'high',
    reason: expect.stringContaining('list_hives'),
  });
});
