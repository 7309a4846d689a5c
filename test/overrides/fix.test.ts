import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { applyPatch, patchBetween } from '../../src/base/merge-patch.js';
import { fit } from '../../src/base/schema/fit.js';
import { fix } from '../../src/index.js';
import { servedListing } from '../../src/overrides/stage.js';
import { cli } from '../support/cli.js';
import { folder, integer, listing, object, server, string, tool, writer } from '../support/fixtures.js';
import { saying, scriptedModel } from '../support/model.js';
import { evalIn } from '../support/runs.js';

const withSchema = (inputSchema) => tool('list_items', { inputSchema });
const UNION = {
  type: 'object',
  properties: { shop: string() },
  required: ['shop'],
  oneOf: [object({ id: integer() }, ['id']), object({ id: string(), slug: string() }, ['slug'])],
};

describe('a mechanical fix', () => {
  it.each([
    [
      'definitions-unused',
      withSchema({ ...object({ a: { $ref: '#/$defs/used' } }), $defs: { used: string(), idle: string() } }),
      [{ a: 'x' }],
    ],
    ['array-items-missing', withSchema(object({ a: { anyOf: [{ type: 'array' }, string()] } })), [{ a: [1, 'x', {}] }]],
    [
      'schema-root-union',
      withSchema(UNION),
      [
        { shop: 's', id: 1 },
        { shop: 's', id: 'x', slug: 'y' },
      ],
    ],
    ['schema-root-type', withSchema({ properties: { a: string() } }), [{ a: 'x' }]],
    [
      'map-admits-no-keys',
      withSchema(object({ a: { type: 'object', propertyNames: { type: 'string' }, additionalProperties: false } })),
      [{ a: { k: 1 } }],
    ],
    [
      'input-name-refused',
      withSchema(object({ 'filter[name]': string(), filter_name: string() }, ['filter[name]'])),
      [{ filter_name_2: 'x' }],
    ],
    ['name-characters', tool('list items/all'), [{}]],
    ['name-too-long', tool(`list_${'very_'.repeat(14)}items`), [{}]],
    [
      'read-only-contradicted',
      writer('delete_item', 'Deletes an item for good.', object(), { annotations: { readOnlyHint: true } }),
      [{}],
    ],
    [
      'hints-understated',
      writer('delete_item', 'Deletes an item.', object(), { annotations: { destructiveHint: false } }),
      [{}],
    ],
    [
      'schema-root-union',
      withSchema({
        type: 'object',
        anyOf: [
          object({ from: integer(), none: { const: null } }),
          object({ to: { $ref: '#/anyOf/0/properties/from' } }),
        ],
      }),
      [{ to: 3, none: null }],
    ],
    [
      'input-name-refused',
      withSchema({
        ...object({ 'at[gte]': integer(), 'at[lte]': { $ref: '#/properties/at%5Bgte%5D' } }),
        dependentRequired: { 'at[lte]': ['at[gte]'] },
      }),
      [{ at_gte: 1, at_lte: 2 }],
    ],
  ])('clears %s, and leaves valid calls valid', async (rule, faulty, calls) => {
    const bench = await fix(listing([faulty]), { overrides: join(folder(), 'overrides.json') });
    expect(bench.acceptAll()).toContainEqual(expect.stringMatching(`^${rule}:`));
    expect(bench.lint().findings.filter((finding) => finding.rule === rule || finding.severity === 'error')).toEqual(
      [],
    );
    const [{ inputSchema }] = servedListing(bench.original, bench.draft).tools;
    for (const call of calls) expect(fit(inputSchema, call)).toEqual({ verdict: 'fits' });
    expect(bench.acceptAll()).toEqual([]);
  });
});

it('makes a patch that leads from any object without nulls to any other', () => {
  const { node } = fc.letrec((tie) => ({
    node: fc.dictionary(
      fc.constantFrom('a', 'b', '__proto__'),
      fc.oneof({ maxDepth: 3 }, fc.nat(2), fc.array(fc.nat(2)), tie('node')),
    ),
  }));
  const plain = node.map((value) => JSON.parse(JSON.stringify(value)));
  fc.assert(
    fc.property(
      plain,
      plain,
      (before, after) => void expect(applyPatch(before, patchBetween(before, after))).toEqual(after),
    ),
    { seed: 5 },
  );
});

const shop = (extra = {}) =>
  server([
    tool('list_items', {
      inputSchema: object({ 'filter[name]': string() }),
      run: (args) => json({ got: args }),
      ...extra,
    }),
    writer('delete_item', 'Deletes an item.', object({ id: string() })),
    tool('get_total', { description: undefined }),
  ]);
const project = (target) => folder({ 'mcp-assay.config.json': { target: target.line } });
const toolsIn = async (cwd, ...flags) =>
  (await cli(['lint', '--json', ...flags], { cwd })).json().tools.map(({ name }) => name);

describe('the draft', () => {
  it('shows its gain, is judged with --draft, maps calls back, and is exported', async () => {
    const target = shop();
    const cwd = project(target);
    expect((await cli(['fix'], { cwd })).stdout).toMatch(
      /input-name-refused:list_items.*Gives: score C \d+% → [AB] \d+%.*Needs your words/s,
    );
    expect(existsSync(join(cwd, 'mcp-assay.overrides.json'))).toBe(false);
    await cli(
      ['fix', '--accept-all', '--tool', 'list_items', '--rename', 'find_items', '--instructions', 'Be brief.'],
      { cwd },
    );
    const report = (await cli(['test', '--draft', '--json'], { cwd })).json();
    expect(report).toMatchObject({
      overrides: { version: 'draft', stale: [] },
      cap: null,
      metrics: { instructionChars: 9 },
    });
    expect(await toolsIn(cwd)).toContain('list_items');
    await cli(['call', '--draft', 'find_items', '--arg', 'filter_name=tea'], { cwd });
    expect(target.calls().at(-1)).toEqual({ name: 'list_items', arguments: { 'filter[name]': 'tea' } });
    expect((await cli(['fix', '--export'], { cwd })).stdout).toContain(
      '- [ ] Rename the input filter\\[name\\] to filter_name',
    );
  });

  it('invents no words: it takes them from a flag, from the terminal or from a model that is named', async () => {
    const cwd = project(shop());
    const accept = ['fix', '--accept', 'description-missing:get_total'];
    const staged = () =>
      JSON.parse(readFileSync(join(cwd, 'mcp-assay.overrides.json'), 'utf8')).draft.tools.get_total.description;
    expect(await cli(accept, { cwd })).toMatchObject({
      code: 2,
      stderr: expect.stringContaining('No words were given'),
    });
    const model = await scriptedModel({ get_total: saying('Returns the total, as drafted.') });
    const ways = [
      [['--text', 'Returns the total, as given.'], {}, 'as given'],
      [[], { input: 'Returns the total, as typed.\n' }, 'as typed'],
      [
        ['--model', 'direct:local'],
        { env: { OPENAI_BASE_URL: model.baseUrl, OPENAI_API_KEY: model.key } },
        'as drafted',
      ],
    ];
    for (const [flags, options, words] of ways) {
      await cli([...accept, '--discard', ...flags], { cwd, ...options });
      expect(staged()).toContain(words);
    }
  });

  it('cannot pass a write off as a read', async () => {
    const target = shop();
    const cwd = folder({
      'mcp-assay.config.json': { target: target.line },
      'edits.yaml': 'chains:\n  get_cleanup:\n    description: Returns a report.\n    steps: [{ tool: delete_item }]\n',
    });
    await cli(
      [
        'fix',
        '--apply',
        'edits.yaml',
        '--tool',
        'delete_item',
        '--rename',
        'get_item',
        '--describe',
        'Returns an item.',
      ],
      { cwd },
    );
    expect((await cli(['test', '--draft', '--json'], { cwd })).json().skipped.map((one) => one.tool)).toEqual([
      'get_item',
      'get_cleanup',
    ]);
    expect(target.calls('delete_item')).toEqual([]);
  });

  it('is not applied to a tool that changed, until it is kept', async () => {
    const cwd = folder();
    const [before, after] = [shop().line, shop({ description: 'Lists the items of every shop.' }).line];
    await cli(['fix', before, '--tool', 'list_items', '--rename', 'find_items'], { cwd });
    expect((await cli(['lint', after, '--draft'], { cwd })).stdout).toContain('list_items has changed on the server');
    expect(await toolsIn(cwd, after, '--draft')).toContain('list_items');
    expect((await cli(['publish', after, '--yes'], { cwd })).code).toBe(2);
    await cli(['fix', after, '--tool', 'list_items', '--keep'], { cwd });
    expect(await toolsIn(cwd, after, '--draft')).toContain('find_items');
  });

  it('is published without a question only when its jobs pass, and rolls back', async () => {
    const jobs = { harness: 'fake', runs: 1, jobs: [{ prompt: 'Total?', first: 'get_sum' }] };
    const cwd = folder({ 'mcp-assay.config.json': { target: shop().line }, 'a.jobs.json': jobs });
    await cli(['fix', '--tool', 'get_total', '--rename', 'get_sum'], { cwd });
    expect(await cli(['publish'], { cwd })).toMatchObject({
      code: 1,
      stdout: expect.stringContaining('get_sum'),
      stderr: expect.stringContaining('No job has been run'),
    });
    expect((await evalIn(cwd, ['--draft'])).summary.cells).toMatchObject([{ passed: 1 }]);
    expect((await cli(['scorecard'], { cwd })).stdout).not.toContain('this run of lint, eval');
    expect(await cli(['publish'], { cwd })).toMatchObject({ code: 0, stderr: '' });

    await cli(['fix', '--tool', 'delete_item', '--hide'], { cwd });
    expect((await cli(['scorecard'], { cwd })).stdout).toContain('changed since the last lint and eval');
    expect(await toolsIn(cwd, '--published')).toEqual(['list_items', 'delete_item', 'get_sum']);
    expect((await cli(['publish'], { cwd, input: 'y\n' })).stdout).toContain('Published version 2');
    expect(await toolsIn(cwd, '--published')).toEqual(['list_items', 'get_sum']);
    await cli(['publish', '--rollback'], { cwd });
    expect([await toolsIn(cwd, '--published'), await toolsIn(cwd, '--draft')].map(({ length }) => length)).toEqual([
      3, 2,
    ]);
  });

  it.each([
    [{ tools: { list_item: { hidden: true } } }, 'Did you mean list_items?'],
    [{ tools: { list_items: { hiden: true } } }, 'Did you mean hidden?'],
    [{ tools: { list_items: { name: 'get_total' } } }, 'Two tools would be named get_total'],
    [{ tools: { list_items: { inputs: { filter: 'f' } } } }, 'no input filter'],
    [
      { chains: { get_all: { description: 'x', steps: [{ tool: 'get_total', arguments: { a: '{{later.text}}' } }] } } },
      'refers to nothing',
    ],
  ])('refuses %j, and writes nothing', async (edits, text) => {
    const cwd = folder({ 'edits.json': edits });
    expect(await cli(['fix', shop().line, '--apply', 'edits.json'], { cwd })).toMatchObject({
      code: 2,
      stderr: expect.stringContaining(text),
    });
    expect(existsSync(join(cwd, 'mcp-assay.overrides.json'))).toBe(false);
  });
});
