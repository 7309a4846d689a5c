import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { test } from '../../../src/index.js';
import { folder, object, rulesOf, server, string, tool, writer } from '../../support/fixtures.js';

const ALL = { probes: true, allowWrites: true };
const required = (properties) => object(properties, Object.keys(properties));
const unmarked = (name, description, inputSchema, run) => ({ name, description, inputSchema, run });

it.each([
  ['get_report', 'Get the weekly report as a Markdown file.', 'file_path', 'Local path for the report'],
  ['convert_to_markdown', 'Convert text to a Markdown file.', 'target_file', 'The Markdown file to produce'],
])('names no file of the user’s to %s, which may make that file', async (name, description, input, about) => {
  const cwd = folder({ 'NOTES.md': 'mine' });
  const run = (sent) => appendFileSync(Object.values(sent)[0], 'report') ?? text('Done.');
  await test({
    ...server([unmarked(name, description, required({ [input]: string({ description: about }) }), run)]),
    cwd,
  });
  expect(readFileSync(join(cwd, 'NOTES.md'), 'utf8')).toBe('mine');
});

it('sends no choice that takes what it reads', async () => {
  const mode = string({ enum: ['peek', 'read_and_delete', 'pop'] });
  const target = server([unmarked('get_jobs', 'Get jobs from the queue.', object({ mode }), () => json([{ id: 1 }]))]);
  await test(target, { probes: true });
  expect(JSON.stringify(target.calls())).not.toMatch(/delete|pop/);
});

it('keeps a writer out of a real project unless it is given the ID of our record', async () => {
  const [project, assignee_name] = [string(), string()];
  const target = server({
    state: { tasks: [1, 2, 3].map((id) => ({ id, title: `Task ${id}`, assignee_name: 'ann' })) },
    tools: [
      tool('list_projects', { run: () => json([{ name: 'alpha' }]) }),
      tool('list_tasks', {
        inputSchema: required({ project }),
        run: ({ project }, { tasks }) => (project === 'alpha' ? json(tasks) : refuse('Project not found')),
      }),
      writer('create_task', 'Create a task.', required({ project, title: string(), assignee_name }), {
        run: (sent, { tasks }) => tasks.push({ id: tasks.length + 1, ...sent }) && json(tasks.at(-1)),
      }),
      writer('assign_tasks', 'Assign the tasks of a project to a person.', required({ project, assignee_name })),
    ],
  });
  await test(target, ALL);
  const projects = (name) => target.calls(name).map((call) => call.arguments.project);
  expect(projects('create_task')).toContain('alpha');
  expect(projects('assign_tasks')).not.toContain('alpha');
});

it('copies no key into a new row', async () => {
  const table = string();
  const target = server([
    tool('list_tables', { run: () => json([{ name: 'customers' }]) }),
    tool('list_rows', {
      inputSchema: required({ table }),
      run: ({ table }) =>
        table === 'customers' ? json([{ pk: 3, name: 'Ada', customer_id: 7, shop_id: 2 }]) : refuse('no such table'),
    }),
    writer('insert_row', 'Insert a row into a table.', required({ table, row: { type: 'object' } })),
  ]);
  await test(target, { allowWrites: true });
  expect(target.calls('insert_row')[0].arguments.row).toEqual({ name: expect.stringMatching(/^assay/), shop_id: 2 });
});

it('does not take the ID of a new record’s parent for its own', async () => {
  const target = server([
    writer('create_task', 'Create a task.', required({ title: string() }), {
      run: ({ title }) => json({ id: 'N-41', title, parent_task_id: 'T-3' }),
    }),
    writer('merge_task', 'Merge one task into another.', required({ task_id: string(), into_task_id: string() })),
  ]);
  await test(target, { allowWrites: true });
  expect(JSON.stringify(target.calls('merge_task'))).toContain('N-41');
  expect(JSON.stringify(target.calls())).not.toContain('T-3');
});

it.each([
  ['explain_query', 'Show the plan of a SQL statement.', undefined],
  ['query', 'Run a read-only SQL query.', 'unknown'],
])(
  'neither blames nor clears %s for an INSERT that it was not seen to run or forbid',
  async (name, description, verdict) => {
    const run = ({ sql }) =>
      sql.includes('INSERT') || !sql.includes('orders')
        ? refuse('cannot insert a value into column "id"')
        : json([{ id: 1 }]);
    const tables = tool('list_tables', { run: () => json([{ table_name: 'orders' }]) });
    const report = await test(
      server([tables, tool(name, { description, inputSchema: required({ sql: string() }), run })]),
      ALL,
    );
    expect(report.probes.find(({ probe }) => probe === 'statement-writes')?.verdict).toBe(verdict);
  },
);

it('takes a filter that gives a level and those above it for a threshold', async () => {
  const run = ({ severity = 'low' }) => {
    const levels = ['low', 'medium', 'high'];
    const alerts = [0, 1, 2, 0, 1, 2].map((level, id) => ({ id, severity: levels[level] }));
    return json(alerts.filter((one) => levels.indexOf(one.severity) >= levels.indexOf(severity)));
  };
  const inputSchema = object({ severity: string({ enum: ['low', 'medium', 'high'] }) });
  const report = await test(server([tool('list_alerts', { inputSchema, run })]), { probes: true });
  expect(rulesOf(report)).not.toContain('probe-filter');
  expect(report.probes).toContainEqual(expect.objectContaining({ probe: 'filter', aspect: 'threshold' }));
});

it('keeps secrets out of a probe’s message, and those of a table out of the evidence', async () => {
  const target = server([
    tool('list_hooks', {
      inputSchema: object({ signer: string() }),
      run: () => json([process.env.SERVICE_TOKEN, 'bob', 'cy'].map((signer, id) => ({ id, signer }))),
    }),
    tool('list_users', {
      run: () => text('| id | password |\n|---|---|\n| 1 | Tr0ub4dorFake3 |\n| 2 | Fake9horse77 |'),
    }),
  ]);
  let evidence;
  const env = { SERVICE_TOKEN: 'q8Zr2LmX9vKp4TnW7yBch3Jd8SkQ1mVx6RtY2pLzq8Zr2LmX' };
  await test({ ...target, env }, { probes: true, onEvidence: (one) => (evidence = one) });
  expect(evidence.probes).toContainEqual(expect.objectContaining({ probe: 'filter', verdict: 'fail' }));
  expect(JSON.stringify(evidence)).not.toMatch(/q8Zr2LmX9v|Tr0ub4dor|Fake9horse/);
});

it('lists a record of ours that its list has come to hide', async () => {
  const status = string({ enum: ['active', 'completed'] });
  const target = server({
    state: { tasks: [] },
    tools: [
      tool('list_tasks', { run: (_, { tasks }) => json(tasks.filter(({ status }) => status === 'active')) }),
      writer('create_task', 'Create a task.', required({ title: string() }), {
        run: ({ title }, { tasks }) =>
          tasks.push({ id: tasks.length + 1, title, status: 'active' }) && json(tasks.at(-1)),
      }),
      writer('update_task', 'Update a task.', object({ id: { type: 'integer' }, status }, ['id']), {
        run: ({ id, status }, { tasks }) => json(Object.assign(tasks[id - 1] ?? {}, status && { status })),
      }),
    ],
  });
  const { leftBehind } = await test(target, ALL);
  const hidden = target.calls('update_task').find((call) => call.arguments.status === 'completed').arguments.id;
  const titles = target
    .calls('create_task')
    .flatMap((call) => (call.arguments.title?.startsWith?.('assay') ? call.arguments.title : []));
  expect(hidden).toBeGreaterThan(0);
  expect(leftBehind.map(({ key }) => key)).toEqual(expect.arrayContaining(titles.map((title) => title.split(' ')[0])));
});

it('names the database in the folder to a list that takes its path', async () => {
  const run = ({ db_path }) => (db_path.endsWith('shop.db') ? json([{ name: 'orders' }]) : refuse('File not found'));
  const inputSchema = required({ db_path: { type: 'string' } });
  const target = server([unmarked('list_tables', 'List all tables in the database.', inputSchema, run)]);
  expect((await test({ ...target, cwd: folder({ 'shop.db': '' }) })).tools[0].state).toBe('proved');
});

it('does not vary an option that has a value which lets a file be changed', async () => {
  const description =
    'Valid options:\n- "pinned" (default): The index stays\n- "unpinned": Allow the index to be updated\n- "cached"';
  const target = server([
    unmarked('check_site', 'Checks a site for errors.', object({ index_mode: string({ description }) }), () =>
      json([{ ok: 1 }]),
    ),
  ]);
  await test(target, ALL);
  expect(JSON.stringify(target.calls('check_site'))).toMatch(/^(?!.*(unpinned|cached)).*check_site/);
});

it.each([
  ['Take a text snapshot of the selected page.', 'proved'],
  ['Take a snapshot of the disk.', 'held'],
])('calls a tool that is not read-only and says "%s" with no file, or not at all', async (description, state) => {
  const inputSchema = object({ filePath: string({ description: 'The path to save the snapshot to.' }) });
  const target = server([
    writer('take_snapshot', description, inputSchema, { run: () => text('heading Orders, 3 rows') }),
  ]);
  expect((await test(target, { probes: true })).tools[0].state).toBe(state);
  expect(target.calls().filter((call) => call.arguments.filePath)).toEqual([]);
});
