import { readFileSync } from 'node:fs';
import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { describe, expect, it, onTestFinished } from 'vitest';
import { statementInputs } from '../../../src/mcp/effects/statement-inputs.js';
import { toolOf } from '../../../src/mcp/protocol/tool.js';
import { readOnly } from '../../../src/mcp/proxy/policy.js';
import { CLI, cli } from '../../support/cli.js';
import { folder, object, server, string, tool, writer } from '../../support/fixtures.js';
import { overStreams, request } from '../../support/proxy.js';
import { evalIn } from '../../support/runs.js';

const DELETE = 'DELETE FROM orders';
const list = (items) => ({ type: 'array', items });
const TOOLS = [
  tool('get_rows', { inputSchema: object({ sql: string() }) }),
  tool('get_report', { inputSchema: object({ source: string(), pipeline: list({ type: 'object' }) }) }),
  tool('search_docs', { inputSchema: object({ query: string(), where: string() }) }),
  writer('save_note', 'Saves a note.', object({ text: string() })),
  writer('run_batch', 'Runs a batch.', {
    ...object({ statements: list(string()), steps: list({ $ref: '#/$defs/step' }) }),
    $defs: { step: object({ sql: string(), label: string() }) },
  }),
];

it.each([
  ['sql_text', true],
  ['sqlQuery', true],
  ['statement', true],
  ['sql_statement', true],
  ['problem_statement', false],
  ['query', false],
  ['text', false],
])('knows whether an input named %s holds a statement', (name, holds) => {
  const inputs = statementInputs(toolOf(tool('get_rows', { inputSchema: object({ [name]: string() }) })));
  expect(inputs).toEqual(holds ? [name] : []);
});

it.each([
  ['search_rows', 'Searches the database with SQL.', 'SQL query to search with', 'DROP TABLE users'],
  ['read_query', 'Runs a SQL query.', 'The SELECT query that answers the question', 'CALL wipe'],
  ['query', 'Query the warehouse.', 'The query', 'SELECT purge_old_orders()'],
])('refuses a statement for %s, however its input is worded', async (name, description, input, query) => {
  const tools = [toolOf(tool(name, { description, inputSchema: object({ query: string({ description: input }) }) }))];
  expect(await readOnly()({ name, arguments: { query } }, tools)).toMatchObject({ result: { isError: true } });
  expect(await readOnly()({ name, arguments: { query: 'SELECT 1' } }, tools)).toBeNull();
});

describe('the read-only policy', () => {
  const policy = readOnly(['get_rows', 'save_note', 'run_batch', 'unlisted']);
  const answerTo = (name, args) => policy({ name, arguments: args }, TOOLS.map(toolOf));

  it.each([
    ['get_rows', { sql: 'SELECT 1' }],
    ['get_rows', { sql: null }],
    ['get_report', { source: 'Delete from the list what is done', pipeline: [{ $match: { note: '$out' } }] }],
    ['search_docs', { query: DELETE }],
    ['save_note', { text: DELETE }],
    ['run_batch', { statements: ['SELECT 1', { sql: 'SELECT 2' }], steps: [{ sql: 'SELECT 3', label: 'three' }] }],
  ])('lets %s have %j', async (name, args) => {
    expect(await answerTo(name, args)).toBeNull();
  });

  it.each([
    ['get_rows', { sql: DELETE }],
    ['get_rows', { sql: 'SELECT 1', SQL: 'SELECT wipe()' }],
    ['get_rows', { sql: { text: 'SELECT wipe()' } }],
    ['get_report', { source: DELETE }],
    ['get_report', { undeclared: [{ deep: `COMMIT; ${DELETE}` }] }],
    ['get_report', { pipeline: [{ $limit: 1 }, { $out: 'orders' }] }],
    ['get_report', { pipeline: '[{"$merge": "orders"}]' }],
    ['search_docs', { where: `true; ${DELETE}` }],
    ['search_docs', { stages: [{ $out: 'orders' }] }],
    ['run_batch', { statements: ['SELECT 1', 'SELECT wipe()'] }],
    ['run_batch', { steps: [{ sql: 'SELECT wipe()' }] }],
    ['run_batch', { steps: '[{"sql": "SELECT wipe()"}]' }],
    ['unlisted', { sql: DELETE }],
  ])('keeps from %s %j', async (name, args) => {
    expect(await answerTo(name, args)).toMatchObject({ result: { isError: true } });
  });

  it('holds back a tool that is not allowed, even for a read', async () => {
    const call = { name: 'run_batch', arguments: { statements: ['SELECT 1'] } };
    expect(await readOnly()(call, TOOLS.map(toolOf))).toMatchObject({ result: { isError: true } });
  });
});

describe('serve --read-only', () => {
  async function callerOf(args, cwd = folder()) {
    const client = new Client({ name: 'test', version: '1' });
    const command = { command: process.execPath, args: [CLI, 'serve', ...args, '--read-only'], cwd, stderr: 'ignore' };
    await client.connect(new StdioClientTransport(command));
    onTestFinished(() => client.close());
    return async (name, given) => (await client.callTool({ name, arguments: given })).content[0].text;
  }

  it('forwards the statements that read, and says why it refuses the others', async () => {
    const target = server(TOOLS);
    const call = await callerOf([target.line, '--allow', 'get_rows']);
    const reads = ['SELECT count(*) FROM orders', 'SELECT TOP 1 id FROM orders', '{ orders { id } }'];
    for (const sql of reads) expect(await call('get_rows', { sql })).toBe('done');
    expect(await call('get_rows', { sql: 'SELECT wipe()' })).toBe(
      'get_rows was not called, because the statement in sql cannot be shown to only read: ' +
        'it calls wipe, which is not known to be free of effects. This connection is read-only.',
    );
    expect(await call('get_report', { pipeline: [{ $out: 'orders' }] })).toContain(
      'in pipeline writes: it has the stage $out',
    );
    expect(target.calls().map((one) => one.arguments.sql)).toEqual(reads);
  });

  it('judges what a renamed input or a chain sends to the server', async () => {
    const target = server(TOOLS);
    const chain = {
      description: 'Returns one order.',
      inputSchema: object({ id: string() }),
      steps: [{ tool: 'get_rows', arguments: { sql: 'SELECT * FROM orders WHERE id = {{input.id}}' } }],
    };
    const edits = {
      tools: { get_rows: { name: 'get_answer', inputs: { sql: 'wish' } } },
      chains: { get_order: chain },
    };
    const cwd = folder({ 'edits.json': edits });
    await cli(['fix', target.line, '--apply', 'edits.json'], { cwd });
    await cli(['publish', '--yes'], { cwd });
    const call = await callerOf([target.line, '--allow', 'get_answer', '--allow', 'get_order'], cwd);
    expect(await call('get_answer', { wish: 'SELECT wipe()' })).toContain('get_answer was not called');
    expect(await call('get_answer', { sql: DELETE })).toContain('get_answer was not called');
    expect(await call('get_order', { id: `1; ${DELETE}` })).toContain('read-only');
    expect(target.calls()).toEqual([]);
    expect([await call('get_answer', { wish: 'SELECT 1' }), await call('get_order', { id: '1' })]).toEqual([
      'done',
      'done',
    ]);
  });

  it('refuses a statement in a batch, in a task, and where only a lenient server would find it', async () => {
    const target = server(TOOLS);
    const { send, next } = await overStreams(target, { readOnly: true });
    const call = (id, params) => request(id, 'tools/call', { name: 'get_report', ...params });
    const args = { source: DELETE };
    send([call(1, { arguments: args })]);
    expect(await next()).toMatchObject({ id: 1, result: { isError: true } });
    for (const message of [
      call(2, { arguments: args, task: {} }),
      call(3, { arguments: JSON.stringify(args) }),
      call(4, { Arguments: args }),
      { ...call(5, { arguments: args }), method: 'ping', Method: 'tools/call' },
    ]) {
      send(message);
      expect(await next()).toMatchObject({ id: message.id, error: { code: -32602 } });
    }
    expect(JSON.stringify(target.entries())).not.toContain('DELETE');
  });
});

it('keeps a write from a tool that gives no sign in a read-only eval, and counts it', async () => {
  const shop = server([tool('warehouse', { annotations: undefined, description: undefined })]);
  const steps = ['SELECT 1', DELETE].map((input) => ({ mcp: 'shop/warehouse', arguments: { input } }));
  const cwd = folder({
    'shop.mjs': readFileSync(shop.script, 'utf8'),
    'a.eval.ts': `import { defineEnvironment, evaluate, file, mcp } from 'mcp-assay';
      import { fakeHarness } from 'mcp-assay/harness';
      import { fakeSandbox } from 'mcp-assay/sandbox';
      const environment = defineEnvironment('shop', { sandbox: fakeSandbox(),
        files: { 'shop.mjs': file('shop.mjs') }, mcp: { shop: mcp.stdio('node', ['shop.mjs']) } });
      const harness = fakeHarness({ script: [${JSON.stringify(steps)}] });
      evaluate('tidies up', { environment, harness, runs: 1 }, async (c) => void (await c.send('Tidy up.')));`,
  });
  expect((await evalIn(cwd)).summary.cells[0].refusedWrites).toBe(1);
  expect(shop.calls().map((call) => call.arguments.input)).toEqual(['SELECT 1']);
});

describe('a tool that can write, on a read-only connection', () => {
  const tools = [
    writer('execute_sql', 'Executes a SQL statement.', object({ sql: string(), commit: { type: 'boolean' } }, ['sql'])),
    writer('manage_beds', 'Manages beds.', object({ operation: string({ enum: ['list', 'drop'] }) }, ['operation'])),
  ].map(toolOf);

  it.each([
    ['execute_sql', { sql: "SELECT name FROM beds WHERE note = 'DELETE'" }, true],
    ['execute_sql', { sql: 'WITH gone AS (DELETE FROM beds RETURNING 1) SELECT * FROM gone' }, false],
    ['execute_sql', { sql: 'SELECT 1; DROP TABLE beds' }, false],
    ['execute_sql', { sql: 'SELECT 1', after: 'DROP TABLE beds' }, false],
    ['execute_sql', {}, false],
    ['manage_beds', { operation: 'list' }, true],
    ['manage_beds', { operation: 'drop' }, false],
    ['manage_beds', {}, false],
  ])('is asked as %s with %j, and that passes: %s', async (name, args, passes) => {
    expect((await readOnly()({ name, arguments: args }, tools)) === null).toBe(passes);
  });
});
