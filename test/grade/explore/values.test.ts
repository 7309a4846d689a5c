// Where the values of a read come from.
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { test } from '../../../src/index.js';
import { folder, object, rulesOf, server, string, tool, writer } from '../../support/fixtures.js';

const needs = (properties) => object(properties, Object.keys(properties));
const stateOf = ({ tools }, name) => tools.find((one) => one.name === name).state;
const sent = (target, name, input) => target.calls(name).map((call) => call.arguments[input]);

/** A read that answers only when its input is `wanted`. */
const picky = (input, schema, wanted, refusal = 'Not found') => ({
  state: { input, wanted, refusal },
  tools: [
    tool('get_plant', {
      inputSchema: needs({ [input]: schema }),
      run: (args, { input, wanted, refusal }) =>
        JSON.stringify(args[input]) === JSON.stringify(wanted) ? json({ height: 30, light: 'shade' }) : refuse(refusal),
    }),
  ],
});
const withList = (spec, list) => ({
  ...spec,
  state: { ...spec.state, list },
  tools: [tool('list_plants', { run: (_, { list }) => text(list) }), ...spec.tools],
});

it.each([
  [
    'an example in its description',
    picky('kind', string({ description: 'The kind (e.g., ferns, mosses).' }), 'mosses'),
  ],
  ['a choice in quotes', picky('place', string({ description: "Either indoors ('in') or outdoors ('out')." }), 'out')],
  [
    'an example for a list',
    picky('items', { type: 'array', items: { type: 'string' }, description: "Such as ['@yard/fern']." }, [
      '@yard/fern',
    ]),
  ],
  ['the choices in an error', picky('bed', string(), 'north', 'Unknown bed. Available beds: north, south')],
  [
    'the parts that an error asks for',
    picky(
      'plan',
      { ...string(), type: 'object' },
      { rows: [], paths: {} },
      'plan must include rows array and paths object',
    ),
  ],
  ['what everybody knows', picky('timezone', string(), 'UTC')],
  [
    'a column of an aligned table',
    withList(picky('name', string(), 'bracken'), 'ZONE    NAME\nnorth   bracken\nsouth   staghorn'),
  ],
  [
    'YAML',
    withList(picky('name', string(), 'bracken'), '- zone: north\n  name: bracken\n- zone: south\n  name: staghorn'),
  ],
  ['JSON after a heading', withList(picky('plant_id', string(), 'k9'), 'Found 1 plant:\n[{"id":"k9"}]')],
  ['a list as Python prints it', withList(picky('plant_id', string(), 'k9'), "[{'id': 'k9', 'alive': True}]")],
  ['a key with colons in it', withList(picky('key', string(), 'plant:3:bed'), 'Keys:\nplant:3:bed\nplant:4:bed')],
])('takes a value from %s', async (_, spec) => {
  expect(stateOf(await test(server(spec)), 'get_plant')).toBe('proved');
});

it('sends no heading of a table, and no address or command that a description shows', async () => {
  const description = "For example 'https://intranet.test/a', 'delete', '/etc/passwd' or 'ops@corp.test'.";
  const target = server(withList(picky('name', string({ description }), 'none'), 'ZONE    NAME\nnorth   bracken'));
  await test(target);
  expect(JSON.stringify(target.calls())).not.toMatch(/ZONE|NAME|intranet|delete|passwd|corp/);
});

it.each([
  ['resources', { 'resources/list': () => ({ result: { resources: [{ uri: 'garden://beds/b7', name: 'x' }] } }) }],
  ['completions', { 'completion/complete': () => ({ result: { completion: { values: ['b7'] } } }) }],
])('takes a value from the %s of a server', async (_, methods) => {
  const templates = () => ({ result: { resourceTemplates: [{ uriTemplate: 'garden://beds/{bed_id}', name: 'bed' }] } });
  const target = server({
    ...picky('bed_id', string(), 'b7'),
    greeting: { capabilities: { tools: {}, resources: {}, completions: {} } },
    methods: { 'resources/templates/list': templates, ...methods },
  });
  expect(stateOf(await test(target), 'get_plant')).toBe('proved');
});

it('fills an optional input inside a wrapper, as the error asks', async () => {
  const inputSchema = object({
    params: { ...object({ siteSlug: string(), siteURL: string() }), description: 'Which site.' },
  });
  const target = server([
    tool('get_site', {
      inputSchema,
      run: ({ params }) => (params?.siteSlug ? text('up') : refuse('Provide either siteSlug or siteURL.')),
    }),
  ]);
  expect(rulesOf(await test(target))).toEqual([]);
  expect(sent(target, 'get_site', 'params')).toContainEqual({ siteSlug: expect.any(String) });
});

describe('the folder of a local server', () => {
  const files = { 'notes.md': 'a', 'data/orders.csv': 'a,b', 'secrets.csv': 'k', '.hidden/more.csv': 'k' };

  it.each([
    ['itself', 'project_path', 'Path of the project.', ''],
    ['a file of the right type', 'path', 'The CSV file to read.', 'data/orders.csv'],
  ])('gives %s, and nothing private', async (_, input, description, wanted) => {
    const cwd = folder(files);
    const target = server(picky(input, string({ description }), join(cwd, wanted)));
    expect(stateOf(await test({ ...target, cwd }), 'get_plant')).toBe('proved');
    expect(JSON.stringify(target.calls())).not.toMatch(/secrets|hidden/);
  });

  it('gives way to a folder on its command line', async () => {
    const root = folder(files);
    const target = server(picky('repo_path', string(), root));
    await test({ ...target, args: [...target.args, `--repository=${root}`], cwd: folder() });
    expect(sent(target, 'get_plant', 'repo_path')[0]).toBe(root);
  });

  it('is never given to a tool that writes', async () => {
    const cwd = folder(files);
    const target = server([
      writer('update_sheet', 'Changes a sheet.', needs({ path: string({ description: 'The CSV file.' }) })),
    ]);
    await test({ ...target, cwd }, { allowWrites: true });
    expect(sent(target, 'update_sheet', 'path')).toEqual([expect.stringMatching(/^assay/)]);
  });

  it('is searched for the files that its tools left, as its lists are for what they opened', async () => {
    const target = server({
      state: { panes: ['1: home'] },
      tools: [
        tool('get_sketch', {
          run: () =>
            appendFileSync('sketch.txt', 'x') ?? appendFileSync('cache.bin', 'x') ?? text('Saved as sketch.txt'),
        }),
        tool('list_panes', { run: (_, { panes }) => text(panes.join('\n')) }),
        writer('new_pane', 'Opens a pane.', needs({ url: string() }), {
          run: (_, { panes }) => panes.push(`${panes.length + 1}: blank`) && refuse('Invalid url'),
        }),
      ],
    });
    const { leftBehind } = await test({ ...target, cwd: folder(files) }, { allowWrites: true });
    expect(leftBehind.filter(({ kind }) => kind === 'file')).toEqual([
      { tool: 'get_sketch', key: 'sketch.txt', kind: 'file' },
    ]);
    expect(leftBehind).toContainEqual({ tool: 'new_pane', key: '2: blank' });
  });
});

it("prefers the user's largest scope to the system's, and keeps a table with its database", async () => {
  const target = server({
    state: { data: { admin: { users: 90 }, scratch: { notes: 1 }, shop: { 'system.views': 70, tiny: 1, orders: 40 } } },
    tools: [
      tool('find', {
        inputSchema: needs({ database: string(), collection: string() }),
        run: ({ database, collection }, { data }) =>
          data[database]?.[collection] ? json([{ a: 1 }, { a: 2 }, { a: 3 }]) : refuse('No such collection'),
      }),
      tool('list_collections', {
        inputSchema: needs({ database: string() }),
        run: ({ database }, { data }) =>
          data[database]
            ? json(Object.entries(data[database]).map(([name, count]) => ({ name, count })))
            : refuse('No such database'),
      }),
      tool('list_databases', {
        run: () =>
          json([
            { name: 'admin', size: '9 GB' },
            { name: 'scratch', size: '900 kB' },
            { name: 'shop', size: '2 MB' },
          ]),
      }),
    ],
  });
  await test(target);
  expect(target.calls('find')[0].arguments).toEqual({ database: 'shop', collection: 'orders' });
});
