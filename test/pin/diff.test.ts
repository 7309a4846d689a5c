import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Ajv2020 } from 'ajv/dist/2020.js';
import fc from 'fast-check';
import { expect, it } from 'vitest';
import { compareSchemas } from '../../src/base/schema/compare.js';
import { diff, pin } from '../../src/index.js';
import { cli, ROOT } from '../support/cli.js';
import { folder, integer, listing, object, server, string, tool, writer } from '../support/fixtures.js';

const taking = (properties, required) => ({ inputSchema: object(properties, required) });
const giving = (properties, required) => ({ outputSchema: object(properties, required) });
const behind = (schema) => ({ inputSchema: { ...object({ a: { $ref: '#/$defs/a' } }), $defs: { a: schema } } });

it.each([
  [taking({ a: string() }), taking({}), true, /Input a was removed/],
  [taking({ a: string() }, ['a']), taking({ b: string() }, ['b']), true, /a was renamed to b/],
  [taking({}), taking({ a: string() }, ['a']), true, /a is new and required/],
  [taking({ a: string() }), taking({ a: string() }, ['a']), true, /now required/],
  [taking({ a: { type: 'number' } }), taking({ a: { type: 'integer' } }), true, /from number to integer/],
  [taking({ a: { enum: ['x', 'y'] } }), taking({ a: { enum: ['x'] } }), true, /no longer allows "y"/],
  [behind(string()), behind(string({ pattern: '^a' })), true, /a changed pattern/],
  [taking({ map: { type: 'object' } }), taking({ map: object({ k: integer() }) }), true, /map.k is new/],
  [
    { inputSchema: { ...object({ a: string() }), anyOf: [{}] } },
    { inputSchema: { ...object({ a: string() }), anyOf: [{ properties: { a: { const: 'x' } } }] } },
    true,
    /a has new constraints/,
  ],
  [
    taking({ a: { anyOf: [string(), { type: 'null' }] } }),
    taking({ a: { anyOf: [{ type: 'null' }, string({ description: 'Other.' })] } }),
    false,
    /changed description/,
  ],
  [giving({ a: string() }, ['a']), giving({}), true, /Output a was removed/],
  [giving({ a: string() }), giving({ a: integer() }), true, /from string to integer/],
  [giving({ a: string() }), {}, true, /output schema was removed/],
  [taking({}), taking({ a: string() }), false, /new and optional/],
  [taking({ a: integer({ maximum: 5 }) }), taking({ a: integer({ maximum: 9 }) }), false, /maximum from 5 to 9/],
  [
    taking({ a: { type: 'string' } }),
    taking({ a: { anyOf: [{ type: 'string' }, { type: 'null' }] } }),
    false,
    /more forms/,
  ],
  [giving({}), giving({ a: string() }), false, /Output a is new/],
  [{}, { annotations: { readOnlyHint: true, title: 'A' } }, false, /title went from unset to "A"/],
  [{ description: 'Gets a thing.' }, { description: 'Gets a\u200b thing.' }, false, /a\\u\{200b\}/],
  [{}, { annotations: { readOnlyHint: true, openWorldHint: true } }, false, /New capability network/],
])('says what changed from %j to %j', async (before, after, breaking, message) => {
  const { changes } = await diff(listing([tool('get_thing', before)]), listing([tool('get_thing', after)]));
  expect(changes[0]).toMatchObject({ tool: 'get_thing', breaking, message: expect.stringMatching(message) });
});

it('tells of removed, renamed and new tools, new capabilities, instructions and tokens', async () => {
  const kept = { description: 'Lists the birds.' };
  const before = listing([tool('list_birds', kept), tool('get_ant')], { instructions: 'Be kind.' });
  const after = listing([tool('list_fowl', kept), writer('delete_bird', 'Deletes a bird.', object({ id: string() }))], {
    instructions: 'Be quick.',
  });
  const { changes, tokens } = await diff(before, after);
  expect(changes.map(({ tool: name, kind, breaking }) => [name, kind, breaking])).toEqual([
    ['get_ant', 'removed', true],
    ['list_birds', 'renamed', true],
    ['delete_bird', 'added', false],
    ['delete_bird', 'capability', false],
    [null, 'instructions', false],
  ]);
  expect(tokens.after).toBeGreaterThan(tokens.before);
});

it('takes no order for a change', async () => {
  const first = [tool('get_a', taking({ a: string({ enum: ['x', 'y'] }), b: string() }, ['a', 'b'])), tool('get_b')];
  const second = [tool('get_b'), tool('get_a', taking({ b: string(), a: string({ enum: ['y', 'x'] }) }, ['b', 'a']))];
  expect((await diff(listing(first), listing(second))).changes).toEqual([]);
  expect(JSON.stringify(await pin(listing(first)))).toBe(JSON.stringify(await pin(listing(second))));
});

it('pins a server, and exits by what has changed since', async () => {
  const cwd = folder();
  const version = (...more) => server([tool('list_ants', { _meta: { a: 1 } }), ...more]).line;
  const exit = async (...args) => (await cli(['diff', ...args], { cwd })).code;
  expect(await exit(version())).toBe(2);
  await cli(['pin', version()], { cwd });
  expect(JSON.parse(readFileSync(join(cwd, 'mcp-assay.lock.json'), 'utf8'))).toMatchObject({
    format: 1,
    tools: [
      {
        name: 'list_ants',
        hash: expect.stringMatching(/^sha256:/),
        capabilities: { read: 'it is marked read-only' },
        definition: { _meta: { a: 1 } },
      },
    ],
  });
  const grown = version(tool('list_bees'));
  const codes = [
    exit(version()),
    exit(grown),
    exit(grown, '--fail-on', 'breaking'),
    exit(grown, 'mcp-assay.lock.json', '--fail-on', 'breaking'),
    exit('no-such-program'),
  ];
  expect(await Promise.all(codes)).toEqual([0, 1, 0, 1, 3]);
});

it('opens a lock of format 1', async () => {
  const path = join(ROOT, 'test/stored/lock-1.json');
  expect((await pin(path)).tools.map(({ hash }) => hash)).toEqual(
    JSON.parse(readFileSync(path, 'utf8')).tools.map(({ hash }) => hash),
  );
});

it('calls a change non-breaking only if the new schema accepts what the old one did', () => {
  const small = fc.integer({ min: 0, max: 3 });
  const names = ['a', 'b'];
  const some = (record) => fc.record(record, { requiredKeys: [], noNullPrototype: true });
  const { schema } = fc.letrec((tie) => ({
    schema: fc.oneof(
      { maxDepth: 2 },
      some({
        type: fc.constantFrom('string', 'integer', 'number', ['string', 'null']),
        minimum: small,
        maxLength: small,
      }),
      some({ enum: fc.subarray(['', 'x', 1, null], { minLength: 1 }), pattern: fc.constantFrom('^x', 'y') }),
      some({ type: fc.constant('array'), items: tie('schema'), minItems: small }),
      some({
        properties: fc.record({ a: tie('schema'), b: tie('schema') }, { noNullPrototype: true }),
        required: fc.subarray(names),
        additionalProperties: fc.boolean(),
      }).filter(({ properties }) => properties),
      fc
        .tuple(fc.constantFrom('anyOf', 'oneOf', 'allOf'), fc.array(tie('schema'), { minLength: 1, maxLength: 2 }))
        .map(([keyword, branches]) => ({ [keyword]: branches })),
      tie('schema').map((inner) => ({ not: inner })),
    ),
  }));
  // A release changes a little, so the new schema is the old one with one part replaced or dropped.
  const mutate = (node, path, part) => {
    const keys = Object.keys(node);
    const key = keys[(path[0] ?? 0) % keys.length];
    if (path.length === 0 || key === undefined) return { ...node, ...part };
    const { [key]: child, ...rest } = node;
    if (key === 'properties') return { ...node, properties: { ...child, a: mutate(child.a, path.slice(1), part) } };
    if (/Of$/.test(key))
      return {
        ...node,
        [key]: path[1] % 2 ? [...child, part] : [mutate(child[0], path.slice(1), part), ...child.slice(1)],
      };
    return key === 'items' || key === 'not' ? { ...node, [key]: mutate(child, path.slice(1), part) } : rest;
  };
  const scalars = [null, true, 0, 1, 2.5, 5, '', 'x', 'xy', 'long text'];
  const simple = [
    ...scalars,
    [],
    {},
    ...scalars.flatMap((one) => [[one], [one, one, one], { a: one }, { b: one }, { a: one, b: 1 }]),
  ];
  const values = [...simple, ...simple.flatMap((one) => [[one], { a: one, b: 'x' }])];
  const ajv = new Ajv2020({ strict: false, validateSchema: false });
  let harmless = 0;
  const property = fc.property(schema, fc.array(small, { maxLength: 4 }), schema, (before, path, part) => {
    const after = mutate(before, path, part);
    const differences = compareSchemas(before, after);
    // A new optional input is non-breaking for callers who send declared inputs only, and these values do not.
    if (differences.some(({ narrows, text }) => narrows || text.startsWith('is new'))) return;
    harmless += Number(differences.length > 0);
    const [old, current] = [ajv.compile(before), ajv.compile(after)];
    expect(values.filter((value) => old(value) && !current(value))).toEqual([]);
  });
  fc.assert(property, { seed: 7, numRuns: 1500 });
  expect(harmless).toBeGreaterThan(200);
});
