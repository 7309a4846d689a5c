import { describe, expect, it } from 'vitest';
import { APPS } from '../../src/agents/apps/index.js';
import { APP_NAMES } from '../../src/agents/specs/apps.js';
import { apps, shownOf, test } from '../../src/index.js';
import {
  findingOf,
  folder,
  integer,
  listing,
  object,
  rulesOf,
  server,
  string,
  tool,
  writer,
} from '../support/fixtures.js';
import { listen, sdkHandler } from '../support/http.js';
import { official } from '../support/official.js';

const LONG = { timeout: 400_000 };
/** `install` takes the tested versions from the tests' cache, whatever is on PATH. */
const measure = (target, options = {}) => apps(target, { install: true, ...options });
const each = (report, pick) => Object.fromEntries(report.apps.map((app) => [app.app, pick(app)]));
const all = (value, exceptions = {}) => ({
  ...Object.fromEntries(APP_NAMES.map((name) => [name, value])),
  ...exceptions,
});
const resultOf = (app, name) => app.results.find((result) => result.tool === name && result.valid);
const toolIn = (app, name) => app.tools.find((one) => one.name === name);
const words = (count) => Array.from({ length: count }, (_, index) => `word${index}`).join(' ');

describe('all five real apps', LONG, () => {
  it('pass on a small correct server whole, and call none of its writes', async () => {
    const target = server({
      greeting: { instructions: 'Keeps the stock of one shop.' },
      tools: [
        tool('list_items', { run: () => both({ items: [{ name: 'Äpfel "rot"', note: '日本語\n🙂' }] }) }),
        tool('find_item', { inputSchema: object({ query: string() }, ['query']), run: () => text('No item matches.') }),
        writer('add_item', 'Adds an item to the stock.', object({ name: string() }, ['name'])),
      ],
    });
    const report = await measure(target);
    expect(each(report, ({ version, problem, exposure }) => [version, problem, exposure])).toEqual(
      Object.fromEntries(APP_NAMES.map((name) => [name, [APPS[name].testedVersion, null, APPS[name].exposure]])),
    );
    expect(each(report, (app) => toolIn(app, 'add_item').seenAs)).toEqual(
      all('mcp__fixture__add_item', { opencode: 'fixture_add_item', 'gemini-cli': 'mcp_fixture_add_item' }),
    );
    for (const app of report.apps) {
      expect(app.tools.flatMap(({ schemaChanges }) => schemaChanges)).toEqual([]);
      expect(app.instructions).toMatchObject({ sent: 28, onLookUp: 28 });
      expect(new Set(app.results.map(({ fate }) => fate))).toEqual(new Set(['whole']));
      expect([resultOf(app, 'list_items').purpose, resultOf(app, 'find_item').purpose]).toEqual(['default', 'typical']);
      expect([...app.results, ...app.stopped].some(({ valid }) => !valid)).toBe(true);
    }
    expect(each(report, ({ stopped }) => stopped.length > 0)).toEqual(all(false, { 'gemini-cli': true, pi: true }));
    expect(report.findings.filter(({ measuredBy }) => measuredBy === 'apps')).toEqual([]);
    expect(target.calls('add_item')).toEqual([]);
  });

  it('each lose what they are known to lose of an awkward server', async () => {
    const union = { type: 'object', oneOf: [object({ id: string() }, ['id']), object({ slug: string() }, ['slug'])] };
    const target = server({
      greeting: { instructions: words(800) },
      tools: [
        tool('list_filtered', { inputSchema: object({ 'filter[name]': string() }) }),
        tool('list_lines', {
          run: () =>
            text(
              Array.from({ length: 1500 }, (_, n) => `row ${n} of the ledger `.padEnd(79, 'lorem ipsum '))
                .join('\n')
                .padEnd(120_000, '.'),
            ),
        }),
        tool('list_compact', {
          run: () => json({ items: Array.from({ length: 2200 }, (_, n) => ({ id: n, name: `item ${n}` })) }),
        }),
        tool('list_bare', { run: () => json([{ id: 1, name: 'the first item' }]) }),
        tool('get_structured', { run: () => ({ content: [], structuredContent: { city: 'Oslo', degrees: 4 } }) }),
        tool('get_summary', {
          run: () => ({
            ...text('Found 30 rows.'),
            structuredContent: { rows: Array.from({ length: 30 }, (_, n) => `entry number ${n}`) },
          }),
        }),
        tool('get_link', {
          run: () => ({
            content: [
              { type: 'text', text: 'Here it is.' },
              { type: 'resource_link', uri: 'file:///srv/report.pdf', name: 'report' },
            ],
          }),
        }),
        tool('get_picture', {
          run: () => ({
            content: [
              {
                type: 'image',
                mimeType: 'image/png',
                data: 'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg==',
              },
            ],
          }),
        }),
        tool('get_wordy', { description: `Returns a word. ${words(2400)}` }),
        tool('get_middling', { description: `Returns a phrase. ${words(700)}` }),
        tool('get_bounded', { inputSchema: object({ count: integer({ maximum: 50 }) }) }),
        tool('get_either', { inputSchema: union }),
        tool('get.dotted'),
        tool(`get_${'very_'.repeat(14)}long`),
      ],
    });
    let evidence;
    const report = await test(target, { apps: { install: true }, onEvidence: (recorded) => (evidence = recorded) });
    const fates = (name) => each(report, (app) => resultOf(app, name).fate);
    expect(each(report, ({ problem }) => problem)).toEqual(all(null));
    expect(each(report, ({ tools }) => tools.filter(({ seenAs }) => !seenAs).map(({ name }) => name))).toEqual(
      all([], { 'claude-code': ['list_filtered'] }),
    );
    expect(resultOf(report.apps[0], 'list_lines').sentChars).toBe(120_000);
    expect(fates('list_lines')).toEqual(all('spilled', { 'claude-code': 'refused', codex: 'truncated' }));
    expect(fates('list_compact')).toEqual(all('spilled', { opencode: 'empty', codex: 'truncated' }));
    expect(fates('get_structured')).toEqual(all('whole', { 'gemini-cli': 'empty' }));
    expect(fates('list_bare')).toEqual(all('whole', { 'gemini-cli': 'refused' }));
    expect(fates('get_link')).toEqual(all('whole', { opencode: 'truncated' }));
    expect(fates('get_picture')).toEqual(all('whole'));
    expect(each(report, (app) => resultOf(app, 'get_summary').half)).toEqual(
      all('text', { 'claude-code': 'structured', codex: 'both', pi: 'both' }),
    );
    expect(each(report, (app) => toolIn(app, 'get_wordy').description.firstLoss !== null)).toEqual(
      all(false, { 'claude-code': true }),
    );
    expect(each(report, (app) => toolIn(app, 'get_bounded').schemaChanges.map(({ keyword }) => keyword))).toEqual(
      all([], { codex: ['maximum'], pi: ['maximum'] }),
    );
    expect(each(report, ({ instructions }) => instructions.onLookUp < instructions.sent)).toEqual(
      all(false, { 'claude-code': true }),
    );

    expect(findingOf(report, 'app-tool-lost')).toMatchObject({
      clients: ['Claude Code'],
      because: ['input-name-refused:list_filtered'],
      fix: expect.stringContaining('Rename'),
    });
    expect(report.findings.find(({ key }) => key === 'app-schema-changed:get_either').clients).toEqual([
      'Claude Code',
      'OpenCode',
    ]);
    // What was measured beats the table, by which both long descriptions would be cut.
    expect(findingOf(report, 'description-cut').tools).toEqual(['get_wordy']);
    expect(report.unchecked).toEqual([]);
    expect(shownOf(evidence, 'list_lines').apps[0].calls[0].got.text).toMatch(/^Error: result \(120,000 characters/);
  });

  it('charge far more for 100 tools up front than behind search or code', async () => {
    const inputSchema = object({ query: string(), owner: string(), page: integer() });
    const report = await measure(
      listing(Array.from({ length: 100 }, (_, n) => tool(`list_kind_${n}`, { inputSchema }))),
    );
    const cost = each(report, ({ upFrontTokens }) => upFrontTokens);
    expect(each(report, ({ tools }) => tools.filter(({ seenAs }) => seenAs).length)).toEqual(all(100));
    expect(cost.opencode).toBeGreaterThan(5 * cost['claude-code']);
    expect(cost.opencode).toBeGreaterThan(5 * cost.codex);
    expect(cost.opencode / report.metrics.modelTokens).toBeCloseTo(1, 0);
  });

  it('reach a server by its URL', async () => {
    const report = await measure(`${await listen(sdkHandler())}/mcp`);
    expect(each(report, (app) => app.problem ?? resultOf(app, 'get_weather').fate)).toEqual(all('whole'));
  });

  it('get the official filesystem server with the folder that it was given', async () => {
    const root = folder({ 'note.txt': 'A first line\n' });
    let evidence;
    const report = await measure(official('filesystem', [root]), { onEvidence: (recorded) => (evidence = recorded) });
    expect(each(report, (app) => app.problem ?? app.tools.filter(({ seenAs }) => seenAs).length)).toEqual(all(14));
    for (const { calls } of shownOf(evidence, 'list_allowed_directories').apps)
      expect(calls[0].got.text).toContain(root);
  });
});

describe('a server that an app gives up on', LONG, () => {
  it('is blamed when one bad schema loses all its tools', async () => {
    const report = await measure(listing([tool('list_good'), tool('list_bad', { inputSchema: { properties: {} } })]), {
      apps: ['opencode', 'pi'],
    });
    expect(findingOf(report, 'app-server-lost')).toMatchObject({
      clients: ['OpenCode'],
      because: ['schema-root-type:list_bad'],
    });
    expect(report.apps[0]).toMatchObject({ problem: null, upFrontTokens: null, exposure: null });
    expect(rulesOf(report)).not.toContain('app-tool-lost');
  });

  it('is blamed when it refuses the older handshake', async () => {
    const target = server({
      tools: [tool('list_items')],
      intercept: ({ id, method }) => {
        const answers = {
          initialize: { error: { code: -32601, message: 'Only 2026-07-28 is spoken here' } },
          'server/discover': {
            result: { resultType: 'complete', supportedVersions: ['2026-07-28'], capabilities: { tools: {} } },
          },
        };
        if (answers[method]) send({ jsonrpc: '2.0', id, ...answers[method] });
        return Boolean(answers[method]);
      },
    });
    const report = await measure(target, { apps: ['opencode'] });
    expect(findingOf(report, 'app-server-lost')).toMatchObject({
      evidence: expect.stringContaining('Only 2026-07-28'),
      fix: expect.stringContaining('initialize'),
    });
  });
});

it('finds a name that an app cuts inside a long prefix', LONG, async () => {
  const target = {
    ...server([tool('list_organization_custom_repository_roles')]),
    alias: 'the-workspace-administration-server',
  };
  const [{ tools }] = (await measure(target, { apps: ['gemini-cli'] })).apps;
  expect(tools[0].seenAs).toContain('...');
});

it("follows Codex's other ways to show tools, which its model's name selects", LONG, async () => {
  const target = server([tool('list_items', { run: () => text('Three items are in stock.') })]);
  for (const [model, exposure] of [
    ['gpt-5.5', 'search'],
    ['unheard-of', 'upfront'],
  ]) {
    const report = await measure(target, { apps: ['codex'], models: { codex: model } });
    expect(report.apps).toMatchObject([{ model, exposure, problem: null, results: [{ fate: 'whole' }] }]);
  }
});
