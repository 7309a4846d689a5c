import { Ajv2020 } from 'ajv/dist/2020.js';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { compareSchemas } from '../../src/base/schema/compare.js';
import { diff } from '../../src/index.js';
import { listing, object, tool } from '../support/fixtures.js';

const ref = (index) => ({ $ref: `#/$defs/M${index}` });
const LINKS = {
  plain: ref,
  optional: (index) => ({ anyOf: [ref(index), { type: 'null' }] }),
  listed: (index) => ({ type: 'array', items: ref(index) }),
  wrapped: (index) => ({ allOf: [ref(index)] }),
  typed: (index) => ({ ...ref(index), type: 'object' }),
  either: (index) => ({ anyOf: [ref(index), ref(0)] }),
};

/** Each model refers to the next three. `change` is laid over the last. */
function ring(size, link, change = {}) {
  const model = (index) =>
    object({
      kind: { const: index },
      ...Object.fromEntries([1, 2, 3].map((step) => [`n${step}`, link((index + step) % size)])),
    });
  const models = Array.from({ length: size }, (_, index) => [
    `M${index}`,
    { ...model(index), ...(index === size - 1 && change) },
  ]);
  return { ...object({ start: ref(0) }), $defs: Object.fromEntries(models) };
}

describe.each(Object.entries(LINKS))('models with %s links to each other', (kind, link) => {
  it.each([5, 10, 100])('give one harmless change for one description among %i', async (size) => {
    const version = (change) => listing([tool('get_graph', { inputSchema: ring(size, link, change) })]);
    const { changes } = await diff(version(), version({ description: 'The last.' }));
    expect(changes).toEqual([
      expect.objectContaining({ breaking: false, message: expect.stringContaining('The last.') }),
    ]);
  });

  it('break when one model demands more', () => {
    const found = compareSchemas(ring(12, link), ring(12, link, { required: ['n1'] }));
    expect(found.some(({ narrows }) => narrows)).toBe(true);
    if (['plain', 'optional', 'listed', 'wrapped'].includes(kind))
      expect(found).toEqual([expect.objectContaining({ text: 'is now required', narrows: true, widens: false })]);
  });
});

it('tells a change once in a schema that refers to its own root', () => {
  const tree = (type) => object({ name: { type }, child: { $ref: '#' } });
  expect(compareSchemas(tree('string'), tree('integer')).map(({ path }) => path)).toEqual(['name']);
});

it('sees no change when a schema moves into a definition, and a break when a loosened one is negated', () => {
  const moved = { ...object({ a: { ...ref(0), description: 'A.' } }), $defs: { M0: { type: 'string' } } };
  expect(compareSchemas(object({ a: { type: 'string', description: 'A.' } }), moved)).toEqual([]);
  const both = (maximum) => ({ ...object({ a: ref(0), b: { not: ref(0) } }), $defs: { M0: { maximum } } });
  expect(compareSchemas(both(1), both(2)).filter(({ narrows }) => narrows)).toMatchObject([{ path: 'b' }]);
});

it('calls a change among linked models harmless only if every old value still fits', () => {
  const index = fc.integer({ min: 0, max: 2 });
  const leaf = fc.constantFrom({ type: 'integer' }, { type: 'number' }, { type: 'null' }, {});
  const part = fc.oneof(leaf, index.map(ref));
  const field = fc.oneof(
    { arbitrary: part, weight: 8 },
    fc
      .tuple(fc.constantFrom('anyOf', 'oneOf', 'allOf'), part, part)
      .map(([keyword, ...parts]) => ({ [keyword]: parts })),
    part.map((not) => ({ not })),
  );
  const model = fc.tuple(field, field, fc.subarray(['a'])).map(([a, b, required]) => object({ a, b }, required));
  const grow = (inner) => [...inner, ...inner.flatMap((one) => [{ a: one }, { b: one }, { a: 1, b: one }])];
  const values = grow(grow(grow([1, 1.5, null, 'x', {}])));
  const ajv = new Ajv2020({ strict: false, validateSchema: false });
  const rootOf = (models) => ({ ...ref(0), $defs: Object.fromEntries(models.map((one, at) => [`M${at}`, one])) });
  let harmless = 0;
  const property = fc.property(fc.tuple(model, model, model), index, field, (models, at, a) => {
    const changed = models.with(at, { ...models[at], properties: { ...models[at].properties, a } });
    const [before, after] = [rootOf(models), rootOf(changed)];
    const found = compareSchemas(before, after);
    if (found.some(({ narrows, text }) => narrows || text.startsWith('is new'))) return;
    harmless += Number(found.length > 0);
    const [old, current] = [ajv.compile(before), ajv.compile(after)];
    expect(values.filter((value) => old(value) && !current(value))).toEqual([]);
  });
  fc.assert(property, { seed: 3, numRuns: 1500 });
  expect(harmless).toBeGreaterThan(20);
});
