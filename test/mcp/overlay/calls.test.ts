import { expect, it } from 'vitest';
import { withDefaults } from '../../../src/mcp/overlay/defaults.js';
import { withAgentsNames } from '../../../src/mcp/overlay/renamed-errors.js';
import { cli } from '../../support/cli.js';
import { folder, integer, object, server, string, tool } from '../../support/fixtures.js';

it("applies an override's default, and words an error with its names, in serve, call and test", async () => {
  const target = server([
    tool('list_issues', {
      inputSchema: object({
        page_size: integer({ default: 50 }),
        assignee: string(),
        state: string({ default: 'open' }),
      }),
      run: (args) => (args.assignee ? refuse(`Unknown assignee '${args.assignee}'.`) : json(args)),
    }),
  ]);
  const edit = {
    inputs: { assignee: 'owner', page_size: 'limit' },
    inputSchema: { properties: { page_size: { default: 10 } } },
  };
  const cwd = folder({ 'edits.json': { tools: { list_issues: edit } } });
  await cli(['fix', target.line, '--apply', 'edits.json'], { cwd });
  await cli(['publish', '--yes'], { cwd });

  const input = [undefined, { limit: 3 }, { owner: 'an assignee' }]
    .map((args, id) => ({ jsonrpc: '2.0', id, method: 'tools/call', params: { name: 'list_issues', arguments: args } }))
    .map((message) => `${JSON.stringify(message)}\n`)
    .join('');
  const { stdout } = await cli(['serve', target.line], { cwd, input });
  const replies = stdout
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line))
    .sort((a, b) => a.id - b.id);
  expect(replies.map(({ result }) => result.content[0].text)).toEqual([
    '{"page_size":10}',
    '{"page_size":3}',
    "Unknown owner 'an assignee'.",
  ]);
  expect((await cli(['call', target.line, 'list_issues', '--published'], { cwd })).stdout).toContain(
    '{"page_size":10}',
  );
  await cli(['test', target.line, '--published'], { cwd });
  expect(target.calls('list_issues').filter((call) => call.arguments.page_size === undefined)).toEqual([]);
});

const sized = (size) => object({ size: integer({ default: size }) });
const nested = (size) => ({
  ...object({
    one: { anyOf: [{ $ref: '#/$defs/page' }, { type: 'null' }] },
    many: { type: 'array', items: { $ref: '#/$defs/page' } },
  }),
  $defs: { page: sized(size) },
});

it.each([
  [
    nested(50),
    nested(10),
    { one: {}, many: [{}, { size: 1 }] },
    { one: { size: 10 }, many: [{ size: 10 }, { size: 1 }] },
  ],
  [nested(50), nested(10), { one: null }, { one: null }],
  [sized(50), sized(0), {}, { size: 0 }],
  [sized(50), sized(10), { size: null }, { size: null }],
  [sized(50), sized(undefined), {}, {}],
  [{ ...sized(50), required: ['size'] }, sized(50), {}, { size: 50 }],
  [{ oneOf: [sized(50), object({ id: string() })] }, sized(50), { id: 'a' }, { id: 'a' }],
])('fills in only the defaults that the server would not (%#)', (own, served, args, sent) => {
  expect(withDefaults(args, own, served)).toEqual(sent);
});

const NAMES = { assignee: 'owner', owner: 'team', to: 'until', 'filter[name]': 'filter_name' };

it.each([
  ['1 validation error\nassignee\n  Input should be a string', '1 validation error\nowner\n  Input should be a string'],
  ['Invalid input at assignee.id; data/x: owner is unset', 'Invalid input at owner.id; data/x: team is unset'],
  ['data/assignee must be string', 'data/owner must be string'],
  ['filter[name] darf nicht leer sein', 'filter_name darf nicht leer sein'],
  ["Failed to parse 'to'.\nto: not a date", "Failed to parse 'until'.\nuntil: not a date"],
  [
    'See https://docs.test/assignee, assignee_id and list_assignee',
    'See https://docs.test/assignee, assignee_id and list_assignee',
  ],
])('rewords the error %j', (message, expected) => {
  const reply = { kind: 'error', error: { code: -32602, message, data: { assignee: ['bad'] } } };
  expect(withAgentsNames(reply, NAMES, {}).error).toEqual({
    code: -32602,
    message: expected,
    data: { owner: ['bad'] },
  });
});

it('leaves a result as it is', () => {
  const reply = { kind: 'result', result: { content: [{ type: 'text', text: 'assignee: ann' }] } };
  expect(withAgentsNames(reply, NAMES, {})).toBe(reply);
});
