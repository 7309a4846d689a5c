import { describe, expect, it } from 'vitest';
import { test } from '../../../src/index.js';
import { findingOf, integer, object, rulesOf, server, string, tool } from '../../support/fixtures.js';

const getBird = tool('get_bird', {
  inputSchema: object({ bird_id: string() }, ['bird_id']),
  run: ({ bird_id }) => (bird_id === 'b-42' ? text('a wren') : refuse(`No bird with id ${bird_id}`)),
});

it.each([
  ['structured content', () => both({ data: { birds: [{ id: 'b-42', name: 'Wren' }] } })],
  ['a JSON array', () => json([{ birdId: 'b-42' }])],
  ['bare IDs', () => json(['b-42'])],
  ['JSON after a heading', () => text('Found 1 bird:\n[{"id":"b-42"}]')],
  ['lines that open with the ID', () => text('Birds:\n- b-42: Wren')],
  ['labelled lines', () => text('Name: Wren, ID: b-42')],
  ['a Markdown table', () => text('| id | name |\n|---|---|\n| b-42 | Wren |')],
  ['IDs in brackets', () => text('1. **Wren** (b-42)')],
])('learns an ID from %s', async (_, run) => {
  const report = await test(server([getBird, tool('list_birds', { run })]));
  expect(report).toMatchObject({ coverage: { settled: 2 }, parts: { validCalls: 1 } });
});

it('takes a path that is relative to a folder for a file', async () => {
  const readNote = tool('read_note', {
    inputSchema: object({ path: string({ description: 'The note, relative to the root folder.' }) }, ['path']),
    run: ({ path }) => (path === 'Home.md' ? text('Welcome') : refuse('EISDIR')),
  });
  const report = await test(server([readNote, tool('list_notes', { run: () => json([{ path: 'Home.md' }]) })]));
  expect(report.coverage.settled).toBe(2);
});

it('does not take a Chinese sentence for an ID', async () => {
  const target = server([getBird, tool('list_birds', { run: () => text('目前沒有任何鳥。請先新增。') })]);
  await test(target);
  expect(target.calls('list_birds')).not.toEqual([]);
  expect(target.calls('get_bird').map((call) => call.arguments)).toContainEqual({ bird_id: expect.any(String) });
  expect(JSON.stringify(target.calls())).not.toContain('目前');
});

it('follows a chain, past a parent that is empty, and keeps the fields of one record together', async () => {
  const target = server([
    tool('get_ticket', {
      inputSchema: object({ project_id: integer(), ticket_id: integer() }, ['project_id', 'ticket_id']),
      run: (args) => (args.project_id === 8 && args.ticket_id === 55 ? text('open') : refuse('Not found')),
    }),
    tool('list_tickets', {
      inputSchema: object({ project_id: integer() }, ['project_id']),
      run: ({ project_id }) =>
        project_id > 8 ? refuse('No such project') : json(project_id === 8 ? [{ id: 55 }] : []),
    }),
    tool('search_projects', {
      inputSchema: object({ query: string() }, ['query']),
      run: ({ query }) => json({ results: query === 'a' ? [{ id: 7 }, { id: 8 }] : [] }),
    }),
  ]);
  expect(await test(target)).toMatchObject({ coverage: { settled: 3 }, findings: [] });
});

describe('a value that cannot be learned', () => {
  it('is inconclusive, and the report names the flag that settles it', async () => {
    const report = await test(server([getBird]));
    expect(report).toMatchObject({
      findings: [],
      parts: { validCalls: null },
      inconclusive: [{ tool: 'get_bird', settle: '--arg get_bird.bird_id=…' }],
    });
  });

  it.each([[{ bird_id: 'b-42' }], [{ 'get_bird.bird_id': 'b-42' }], [{ get_bird: { bird_id: 'b-42' } }]])(
    'is settled by %j',
    async (args) => {
      expect(await test(server([getBird]), { args })).toMatchObject({ inconclusive: [], parts: { validCalls: 1 } });
    },
  );

  it('fails the tool when it refuses the value that was given for it', async () => {
    const report = await test(server([getBird]), { args: { 'get_bird.bird_id': 'b-1' } });
    expect(findingOf(report, 'call-failed').reproduce).toContain('b-1');
  });

  it('is refused as a usage error when its name or its type is wrong', async () => {
    await expect(test(server([getBird]), { args: { birdid: 'x' } })).rejects.toMatchObject({
      cure: expect.stringContaining('bird_id'),
    });
    await expect(test(server([getBird]), { args: { 'get_bird.bird_id': [1] } })).rejects.toThrow(
      /does not fit its schema/,
    );
  });
});

it('reads text from the command line as the type of each input', async () => {
  const inputSchema = object({ zip: string(), count: integer(), tags: { type: 'array', items: string() } }, [
    'zip',
    'count',
    'tags',
  ]);
  const target = server([tool('find_homes', { inputSchema })]);
  await test(target, { args: { zip: '01234', count: '3', tags: '7' } });
  expect(target.calls('find_homes')[0].arguments).toEqual({ zip: '01234', count: 3, tags: ['7'] });
});

it('matches patterns by the seed, and skips a tool whose schema nothing fits', async () => {
  const withPattern = (pattern, extra) => ({
    inputSchema: object({ period: string({ pattern, ...extra }) }, ['period']),
  });
  const sent = async (seed) => {
    const target = server([
      tool('get_period', withPattern('^\\d{6}[hd]$')),
      tool('get_nothing', withPattern('^a$', { minLength: 5 })),
    ]);
    const report = await test(target, { seed });
    expect(rulesOf(report)).toEqual([]);
    expect(report.skipped).toMatchObject([{ tool: 'get_nothing', flag: '--arg get_nothing.period=…' }]);
    return target
      .calls('get_period')
      .map((call) => call.arguments.period)
      .find((period) => /^\d{6}[hd]$/.test(period));
  };
  const first = await sent(1);
  expect(await sent(1)).toBe(first);
  expect(await sent(99)).not.toBe(first);
});
