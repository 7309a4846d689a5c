import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import {
  formatBadge,
  formatJUnit,
  formatMarkdown,
  formatReport,
  gateFailure,
  judge,
  lint,
  test,
} from '../../../src/index.js';
import { cli } from '../../support/cli.js';
import { folder, integer, object, rulesOf, server, string, tool, writer } from '../../support/fixtures.js';

const byId = object({ id: string() }, ['id']);
const byQuery = object({ query: string() }, ['query']);
const hives = tool('list_hives', { run: () => json([{ id: 'h-1' }]) });
const bees = tool('list_bees', { run: () => json([{ name: 'Maja' }]) });
const unproved = (name) =>
  tool(name, { inputSchema: object({ permit_id: string() }, ['permit_id']), run: () => refuse('Not found') });
const statesOf = ({ tools }) => Object.fromEntries(tools.map(({ name, state }) => [name, state]));

it('gives every tool one of four states, and none from lint', async () => {
  const target = server([
    hives,
    tool('list_frames', { run: () => refuse('Internal error') }),
    unproved('get_permit'),
    { name: 'waggle', description: 'The dance.', inputSchema: object() },
    writer('create_hive', 'Creates a hive.', object({ name: string() }, ['name'])),
    bees,
  ]);
  const report = await test(target, { skip: ['list_bees'] });
  expect(statesOf(report)).toEqual({
    list_hives: 'proved',
    list_frames: 'failed',
    get_permit: 'unproved',
    waggle: 'unproved',
    create_hive: 'held',
    list_bees: 'held',
  });
  expect(report.coverage).toMatchObject({ proved: 1, failed: 1, unproved: 2, held: 2, settled: 2 });
  expect(report.tools[2].settle).toContain('--arg get_permit.permit_id=');
  expect(new Set(Object.values(statesOf(await lint(target))))).toEqual(new Set([null]));
});

describe('an answer that is not real', () => {
  it.each([
    ['an empty list', byQuery, () => json({ results: [], total: 0 })],
    ['a notice that nothing was found', byQuery, ({ query }) => text(`No results for ${query}.`)],
    ['no results, beside other fields', byQuery, () => json({ mode: 'fuzzy', version: 17, results: [] })],
    ['a notice in JSON', object({ lap: integer() }, ['lap']), () => json({ message: 'No laps found.' })],
    ['a step that must come first', object(), () => text('You need to register first.')],
    ['a bare word of success', object(), () => text('Success')],
    ['a flag of success', object(), () => json({ success: true })],
    ['a status of ok', object(), () => json({ status: 'ok' })],
    ['a wrapped word of success', object(), () => both({ result: 'Success' })],
    ['a heading alone', object(), () => text('## Bars\n')],
    ['nothing at all', object(), () => ({ content: [] })],
    ['an echo', byId, (args) => json(args)],
    ['an echo in a sentence', byId, ({ id }) => text(`https://${id}.farm.invalid`)],
    ['what nonsense gets too', object({ lap: string() }, ['lap']), () => text('Ajanottoa ei ole tallennettu.')],
  ])('proves nothing: %s', async (_, inputSchema, run) => {
    const report = await test(server([hives, tool('find_things', { inputSchema, run })]));
    expect(statesOf(report).find_things).toBe('unproved');
    expect(report).toMatchObject({ grade: null, inconclusive: [{ tool: 'find_things' }] });
  });

  it.each([
    'No database connection',
    'Config file not found',
    'Something went wrong. Please try again later.',
    'Internal Server Error',
    'Not implemented',
    'connect ECONNREFUSED 127.0.0.1:5432',
    'Request failed with status code 500',
    "'NoneType' object has no attribute 'cursor'",
    'Could not list the orders\nThe disk is full',
    'The ledger crashed',
    'Der Lagerbestand konnte nicht geladen werden.',
    'Nie udało się wczytać zamówień.',
    'Sorry, I was not able to load the orders.',
    'Set SHOP_TOKEN to use this tool.',
    '[object Object]',
    '{"ok":0,"msg":"db"}',
    '{"code":50001,"msg":"系统繁忙","data":null}',
    '{"stock":null,"warnings":["upstream timed out"]}',
    '{"message":"Internal server error"}',
    '{"detail":"Not Found"}',
    '{"error":"down","code":500,"path":"/orders","timestamp":1,"requestId":"x"}',
  ])('is not made real by leaving isError off: %j', async (reply) => {
    const report = await test(
      server({ state: { reply }, tools: [tool('list_orders', { run: (_, { reply }) => text(reply) })] }),
    );
    expect(report.coverage.proved).toBe(0);
  });

  it.each([
    'Build 41: failed\nBuild 40: passed',
    'Failed jobs: 0\nFinished jobs: 12',
    '❌ Buy milk\n✅ Fix the broken tap',
    'No orders yet.',
    'No problems found.',
    '- [ ] #1 CI: error in the release job',
    'Job 7: failed\nJob 8: done',
    '{"url":"https://shop.example","status":503,"uptime":0.98}',
  ])('is not what %j is', async (reply) => {
    const report = await test(
      server({ state: { reply }, tools: [tool('list_orders', { run: (_, { reply }) => text(reply) })] }),
    );
    expect(report).toMatchObject({ findings: [], coverage: { proved: 1 } });
  });

  it.each(["Can't Stop, 4:29", 'Failure is a chance to begin again.'])(
    'is not blamed when %j may be one',
    async (reply) => {
      const report = await test(
        server({ state: { reply }, tools: [tool('get_quote', { run: (_, { reply }) => text(reply) })] }),
      );
      expect(report).toMatchObject({ findings: [], coverage: { failed: 0 } });
    },
  );

  it('is what a tool of unknown effect gives when it is asked for a made-up word', async () => {
    const target = server([{ name: 'tasks', description: '任務', inputSchema: byQuery, run: () => text('任務: 0') }]);
    expect((await test(target, { allow: ['tasks'] })).tools[0].state).toBe('unproved');
  });

  it('is not a record that quotes an exception, in JSON that a framework has wrapped', async () => {
    const run = () => {
      const result = JSON.stringify({ notes: [{ id: 5, body: 'TypeError: x.trim is not a function' }] });
      return { ...text(result), structuredContent: { result } };
    };
    expect(await test(server([tool('list_notes', { run })]))).toMatchObject({ findings: [], coverage: { proved: 1 } });
  });

  it('is real when it is empty and so is the store', async () => {
    const nothing = () => json({ notes: [] });
    const report = await test(
      server([tool('list_notes', { run: nothing }), tool('search_notes', { inputSchema: byQuery, run: nothing })]),
    );
    expect(report).toMatchObject({ grade: 'A', coverage: { proved: 2 } });
  });

  it('is passed over for a record that has something', async () => {
    const target = server([
      tool('list_hives', { run: () => json([{ id: 'h-1' }, { id: 'h-2' }]) }),
      tool('list_frames', {
        inputSchema: object({ hive_id: string() }, ['hive_id']),
        run: ({ hive_id }) => json(hive_id === 'h-2' ? [{ wax: 3 }] : []),
      }),
    ]);
    expect(statesOf(await test(target)).list_frames).toBe('proved');
  });
});

describe('a letter', () => {
  it.each([
    ['A', [hives, bees, unproved('get_permit')]],
    [null, [hives, unproved('get_permit')]],
    [null, [writer('execute_sql', 'Runs a statement.', object({ sql: string() }, ['sql']))]],
  ])('needs two thirds of the tools that are not held (%#)', async (grade, tools) => {
    const report = await test(server(tools));
    expect([report.grade, report.score === null, report.incomplete !== null]).toEqual([grade, !grade, !grade]);
  });

  it('is kept by an error, which still passes no gate on thin evidence', async () => {
    const report = await test(
      server([
        tool('list_frames', { run: () => refuse('Internal error') }),
        hives,
        unproved('get_a'),
        unproved('get_b'),
      ]),
    );
    expect(report).toMatchObject({ grade: 'C', incomplete: null });
    expect(gateFailure(report, 'D')).toMatch(/incomplete/);
  });

  it('is no A while a tool fails, even for a reason that cannot be read', async () => {
    const sound = ['ants', 'bees', 'moths', 'wasps', 'flies'].map((name) => tool(`list_${name}`));
    const report = await test(server([...sound, tool('list_frames', { run: () => refuse('boom') })]));
    expect(report).toMatchObject({ grade: 'B', cap: 'failed-tool' });
  });

  it('is F when the server knows none of the tools that it lists', async () => {
    const intercept = ({ id, method }) =>
      method === 'tools/call' && send({ jsonrpc: '2.0', id, error: { code: -32601, message: 'Method not found' } });
    const report = await test(
      server({ intercept, tools: [unproved('get_a'), tool('search_b', { inputSchema: byQuery })] }),
    );
    expect(report).toMatchObject({ grade: 'F', coverage: { failed: 2 }, parts: { invalidCalls: null } });
    expect(report.findings[0]).toMatchObject({ rule: 'call-failed', tools: ['search_b', 'get_a'] });
  });

  it('is not raised by probes while some are unknown', async () => {
    const tools = [{ ...hives, description: 'Hives.' }, { ...bees, description: 'Bees.' }, unproved('get_permit')];
    const [plain, probed] = [await test(server(tools)), await test(server(tools), { probes: true })];
    expect(probed.probes.map(({ verdict }) => verdict)).toEqual(expect.arrayContaining(['pass', 'unknown']));
    expect(plain.score).toBeLessThan(0.96);
    expect(probed.score).toBe(plain.score);
  });
});

describe('an incomplete result', () => {
  const thin = () => server([hives, unproved('get_permit')]);

  it('says so in every format', async () => {
    const report = await test(thin());
    expect(formatReport(report)).toMatch(/Incomplete[\s\S]*1 proved, 1 unproved[\s\S]*Unproved +get_permit/);
    expect(formatReport(report)).not.toContain('Nothing to fix');
    expect(await formatBadge(report)).toContain('incomplete');
    expect(formatMarkdown(report)).toMatch(/^## .*: incomplete[\s\S]*unproved/);
    expect(formatJUnit(report)).toMatch(
      /<failure message="incomplete[\s\S]*name="get_permit"><skipped message="unproved/,
    );
  });

  it('exits 0 without a gate, and fails every grade gate', async () => {
    const { line } = thin();
    expect((await cli(['test', line])).code).toBe(0);
    expect(await cli(['test', line, '--fail-under', 'F'])).toMatchObject({
      code: 1,
      stderr: expect.stringContaining('incomplete'),
    });
  });

  it('names what most of its tools lack', async () => {
    const down = (name) => tool(name, { run: () => refuse('fetch failed') });
    expect((await test(server([down('list_barns'), down('list_herds'), hives]))).incomplete).toMatch(
      /not assessed.*cannot reach/,
    );
  });

  it('is not what lint gives, whose letter is marked', async () => {
    const report = await lint(thin());
    for (const text of [formatReport(report), formatMarkdown(report), await formatBadge(report)])
      expect(text).toContain('definitions only');
  });
});

it('gates on the share of tools proved with --min-proved', async () => {
  const { line } = server([
    hives,
    bees,
    tool('list_ants'),
    unproved('get_permit'),
    writer('delete_hive', 'Deletes a hive.', byId),
  ]);
  const codes = [];
  for (const share of ['0.75', '0.8', '80']) codes.push((await cli(['test', line, '--min-proved', share])).code);
  expect(codes).toEqual([0, 1, 2]);
  const cwd = folder({ 'mcp-assay.config.yaml': 'minProved: 0.90\n' });
  expect((await cli(['test', line], { cwd })).stderr).toContain('3 of the 4 tools');
});

describe('against a baseline', () => {
  const paged = (skip) =>
    server({
      state: { skip, all: Array.from({ length: 9 }, (_, id) => ({ id })) },
      tools: [
        tool('list_hives', {
          inputSchema: object({ limit: integer(), page: integer({ default: 1 }) }),
          run: ({ limit = 20, page = 1 }, { all, skip }) =>
            json(all.slice((page - 1 + skip) * limit, (page + skip) * limit)),
        }),
      ],
    });

  async function compared(before, after, ...flags) {
    const cwd = folder();
    await cli(['test', before.line, ...flags, '--report', 'base.json'], { cwd });
    const run = await cli(['test', after.line, ...flags, '--baseline', 'base.json', '--json', '--junit', 'out.xml'], {
      cwd,
    });
    return { ...run, junit: readFileSync(join(cwd, 'out.xml'), 'utf8') };
  }

  it('a tool that was proved and is not now fails the run', async () => {
    const getHive = (run) =>
      server([hives, bees, tool('get_frame', { inputSchema: object({ hive_id: string() }, ['hive_id']), run })]);
    const run = await compared(
      getHive(({ hive_id }) => (hive_id === 'h-1' ? text('wax') : refuse('Not found'))),
      getHive(() => refuse('No frame is open.')),
    );
    expect([run.code, run.json().baseline.lost]).toMatchObject([1, [{ tool: 'get_frame', probe: null }]]);
    expect(run.junit).toContain('<failure message="no longer shown to work');
  });

  it('so does one that now fails, although the baseline knows that finding', async () => {
    const search = (run) => server([tool('search_hives', { inputSchema: byQuery, run })]);
    const crashed = () => refuse('x.trim is not a function');
    const run = await compared(
      search(({ query }) => (query ? json(query === 'a' ? [{ id: 1 }] : []) : refuse('x.trim is not a function'))),
      search(crashed),
    );
    expect([run.code, run.json().baseline]).toMatchObject([1, { added: [], lost: [{ tool: 'search_hives' }] }]);
  });

  it('so does a probe that passed and is now unknown', async () => {
    const run = await compared(paged(0), paged(1), '--probes');
    expect(run.code).toBe(1);
    expect(run.json().baseline.lost).toContainEqual(expect.objectContaining({ tool: 'list_hives', probe: 'paging' }));
  });

  it('the same evidence passes', async () => {
    expect((await compared(paged(0), paged(0), '--probes')).code).toBe(0);
  });
});

it('judges evidence as it is now, when the caller has changed it', async () => {
  let evidence;
  await lint(server([hives, bees]), { onEvidence: (saved) => (evidence = saved) });
  const before = await judge(evidence);
  for (const one of evidence.listing.tools) one.description = '';
  expect((await judge(evidence)).quality).toBeLessThan(before.quality);
});

it.each(['constructor', 'toString', '__proto__'])('takes %s as a format and as an input name', async (word) => {
  const inputSchema = {
    type: 'object',
    properties: Object.fromEntries([
      ['kind', string({ format: word })],
      ...(word === '__proto__' ? [] : [[word, string()]]),
    ]),
  };
  const target = server([
    hives,
    tool('get_hive', {
      inputSchema: { ...inputSchema, required: Object.keys(inputSchema.properties) },
      unchecked: true,
    }),
  ]);
  const report = await test(target);
  expect(Object.values(target.calls('get_hive')[0].arguments).every((value) => typeof value === 'string')).toBe(true);
  expect(rulesOf(report, ['error'])).toEqual([]);
});

it('takes a word of success for an answer only from a tool that checks something', async () => {
  const names = ['get_latest_prices', 'list_shipping_rates', 'list_invalid_rows', 'healthCheck', 'get_eslint_status'];
  const { tools } = await test(server(names.map((name) => tool(name, { run: () => text('Success') }))));
  expect(tools.map(({ state }) => state)).toEqual(['unproved', 'unproved', 'unproved', 'proved', 'proved']);
});
