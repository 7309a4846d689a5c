import { describe, expect, it } from 'vitest';
import { plan, test } from '../../../src/index.js';
import { classify } from '../../../src/mcp/effects/tool-class.js';
import { toolOf } from '../../../src/mcp/protocol/tool.js';
import { integer, object, server, string, tool, writer } from '../../support/fixtures.js';

const READ_ONLY = { readOnlyHint: true };
const byId = object({ id: integer() }, ['id']);
const calledTools = (target) =>
  [...new Set(target.calls().map(({ name }) => name))].filter((name) => !name.startsWith('mcp_assay')).sort();

it.each([
  ['write', 'list_delete', ''],
  ['read', 'get_merge_request', 'Gets one.'],
  ['read', 'stories-get-by-id', ''],
  ['read', 'order_list', 'Lists orders.'],
  ['read', 'whoami', 'Returns the user.', READ_ONLY],
  ['read', 'add', 'Adds two numbers.', READ_ONLY, object({ a: integer(), b: integer() })],
  ['read', 'whoami', 'Returns the user.'],
  ['unknown', 'get_request', 'Gets a request.', { readOnlyHint: false }],
  ['unknown', 'get_request', 'Gets a request.', { readOnlyHint: true, destructiveHint: true }],
  ['write', 'erase_recipe', 'Removes a recipe for good', READ_ONLY],
  ['read', 'order_status', 'Order status and tracking for a customer.', READ_ONLY],
  ['read', 'list_issues', 'Lists issues that are marked as done, and who they are created by.'],
  ['unknown', 'get_or_create_user', 'Gets a user.'],
  ['unknown', 'fetch_messages', 'Fetch pending messages. Fetched messages are removed from the queue.'],
  ['unknown', 'get_next_task', 'Claims the next open task and returns it.'],
  ['unknown', 'get_screenshot', 'Returns a screenshot and saves it to disk.'],
  ['unknown', 'list_mail', 'Lists mail.', undefined, object({ mark_read: { type: 'boolean', default: true } })],
  ['unknown', 'query_notes', '', undefined, object({ action: string({ enum: ['get', 'delete'] }) })],
  ['unknown', 'fetch_api', '', undefined, object({ method: string({ enum: ['GET', 'POST'] }) })],
  ['risky', 'get_taxi', 'Orders a taxi to your address.'],
  ['write', 'shopping_list_add', ''],
  ['write', 'mark_read', ''],
  ['unknown', 'get_inbox', 'Returns new mail and marks it as read.'],
  ['unknown', 'get_rid_of_note', 'Deletes a note.'],
  ['unknown', 'get_report', 'Gets a report.', READ_ONLY, object({ outputPath: string() }, ['outputPath'])],
  ['write', 'contexts', 'Manages contexts.', READ_ONLY, object({ action: string({ enum: ['list', 'set'] }) })],
  ['risky', 'search_leads', 'Finds leads. Each search costs 2 credits.', READ_ONLY],
  ['risky', 'query', 'Queries the database.', undefined, object({ sql: string() }, ['sql'])],
  ['risky', 'execute_sql', 'Runs a query.', READ_ONLY],
  ['risky', 'run_command', '', READ_ONLY],
  ['risky', 'send_email', ''],
  ['risky', 'create_payment', ''],
  ['risky', 'cleanup', ''],
  ['risky', 'delete_all_notes', ''],
  ['risky', 'mark_all_todos_done', ''],
])('classes as %s: %s (%s)', (kind, name, description, annotations, inputSchema) => {
  expect(classify(toolOf({ name, description, annotations, inputSchema })).kind).toBe(kind);
});

describe('which tools are called', () => {
  const shop = () =>
    server({
      state: { notes: [{ id: 1, title: 'mine' }] },
      tools: [
        tool('list_notes', { run: (_, { notes }) => json(notes) }),
        writer('create_note', 'Saves a note.', object({ title: string() }, ['title']), {
          run: ({ title }, { notes }) => notes.push({ id: notes.length + 1, title }) && json({ notes }),
        }),
        writer('delete_note', 'Deletes a note.', byId),
        writer('delete_comment', 'Deletes a comment.', byId),
        writer('update_shelf', 'Renames a shelf.', object({ id: integer({ maximum: 50 }) }, ['id'])),
        writer('set_theme', 'Sets the theme.', object({ theme: string({ enum: ['dark'] }) }, ['theme'])),
        writer(
          'send_email',
          'Sends an email.',
          object({ to: string({ format: 'email' }), url: string() }, ['to', 'url']),
        ),
        writer('wipe_notes', 'Wipes the store.', object()),
        tool('erase_note', { description: 'Removes a note for good', inputSchema: byId }),
      ],
    });

  it('only read tools by default', async () => {
    const target = shop();
    const report = await test(target);
    expect(calledTools(target)).toEqual(['list_notes']);
    expect(report.marker).toBeNull();
  });

  it('with --allow-writes, writers on the records of this run alone', async () => {
    const target = shop();
    const report = await test(target, { allowWrites: true, args: { id: '1' } });
    expect(calledTools(target)).toEqual(['create_note', 'delete_comment', 'delete_note', 'erase_note', 'list_notes']);
    expect(target.calls('create_note')[0].arguments.title).toContain(report.marker);
    expect(target.calls('delete_note')).toMatchObject([{ arguments: { id: 2 } }]);
    expect(target.calls('delete_comment')).toMatchObject([{ arguments: { id: 2_147_480_000 } }]);
    expect(report.skipped).toContainEqual({
      tool: 'update_shelf',
      reason: expect.stringContaining('real record'),
      flag: '--arg update_shelf.id=…',
    });
  });

  it('with --allow, that tool once and with reserved addresses; --skip wins', async () => {
    const target = shop();
    await test(target, { allow: ['send_email', 'wipe_notes'], skip: ['list_notes', 'wipe_notes'] });
    expect(calledTools(target)).toEqual(['send_email']);
    expect(target.calls('send_email')).toMatchObject([
      { arguments: { to: 'assay@example.invalid', url: 'https://example.invalid/' } },
    ]);
  });

  it('none when --skip is mistyped', async () => {
    const target = shop();
    await expect(test(target, { skip: ['list_note'] })).rejects.toMatchObject({
      cure: expect.stringContaining('Did you mean list_notes?'),
    });
    expect(target.calls()).toEqual([]);
  });

  it('none in a dry run, which names those that a real run calls', async () => {
    const target = shop();
    const planned = await plan(target, { allowWrites: true });
    expect(target.calls()).toEqual([]);
    await test(target, { allowWrites: true });
    expect(
      planned.tools
        .filter(({ called }) => called)
        .map(({ name }) => name)
        .sort(),
    ).toEqual(calledTools(target));
  });
});

it('never sends a read tool a value that could make it act', async () => {
  const inputSchema = object({ after: string({ enum: ['delete', 'keep'] }), clear: string({ enum: ['no', 'yes'] }) }, [
    'after',
  ]);
  const target = server([tool('read_inbox', { inputSchema })]);
  await test(target);
  expect(JSON.stringify(target.calls('read_inbox'))).toContain('keep');
  expect(JSON.stringify(target.calls('read_inbox'))).not.toMatch(/delete|clear/);
});

describe('with --allow-writes', () => {
  const titled = (extra = {}) => object({ ...extra, title: string() }, [...Object.keys(extra), 'title']);

  it('no small number and no one-of-a-kind record is written to', async () => {
    const target = server([
      tool('list_tickets'),
      writer('update_issue', 'Changes an issue.', titled({ number: integer() })),
      writer('add_comment', 'Adds a comment.', titled({ ticket: integer() })),
      writer('add_label', 'Adds a label.', titled({ pr: integer() })),
      writer('update_profile', 'Changes your profile.', object({ name: string() }, ['name'])),
      writer('update_banner', 'Changes the banner.', titled()),
      writer('save_layout', 'Saves the layout.', object({ content: string() }, ['content'])),
    ]);
    const { skipped } = await test(target, { allowWrites: true });
    expect(skipped.map(({ tool: name }) => name)).toEqual(
      expect.arrayContaining(['add_label', 'update_profile', 'update_banner', 'save_layout']),
    );
    expect(JSON.stringify(target.calls())).not.toMatch(/:1[,}]/);
  });

  it.each([
    ['names another record', ({ title }) => text(`Saved "${title}" in notebook #7`), 2_147_480_000],
    ['holds another record', () => json({ created: true, similar: { note_id: 7 } }), 2_147_480_000],
    [
      'gives an ID that reads back with our mark',
      ({ title }, { notes }) => Object.assign(notes, { 9: title }) && text('Created note #9'),
      9,
    ],
  ])('an ID is ours only by proof, when the reply %s', async (_, run, deleted) => {
    const target = server({
      state: { notes: { 7: 'mine' } },
      tools: [
        tool('get_note', {
          inputSchema: byId,
          run: ({ id }, { notes }) => (notes[id] ? text(notes[id]) : refuse('Not found')),
        }),
        writer('create_note', 'Saves a note.', titled(), { run }),
        writer('delete_note', 'Deletes a note.', byId),
      ],
    });
    await test(target, { allowWrites: true });
    expect(target.calls('delete_note')).toMatchObject([{ arguments: { id: deleted } }]);
  });
});

it('never fills an optional output path or switches a boolean on', async () => {
  const target = server([
    tool('get_page', { inputSchema: object({ filename: string(), refresh: { type: 'boolean' }, limit: integer() }) }),
  ]);
  await test(target, { args: { filename: 'notes.txt' } });
  const sent = target.calls('get_page').map((call) => call.arguments);
  expect(sent).toContainEqual({ limit: expect.any(Number) });
  expect(sent.filter(({ filename, refresh }) => typeof filename === 'string' || refresh === true)).toEqual([]);
});

it('gives every call a short wait, and skips a tool whose shortest wait is long', async () => {
  const inputSchema = object({ delayMs: integer({ default: 60_000 }), mode: string({ enum: ['a', 'b'] }) }, ['mode']);
  const target = server([
    tool('get_tick', { inputSchema }),
    tool('get_tock', { inputSchema: object({ wait_seconds: integer({ minimum: 90 }) }) }),
  ]);
  const report = await test(target);
  expect(new Set(target.calls('get_tick').map((call) => call.arguments.delayMs))).toEqual(new Set([20]));
  expect(report.skipped).toEqual([{ tool: 'get_tock', reason: 'its shortest wait is 90 s', flag: '--timeout 100' }]);
});
