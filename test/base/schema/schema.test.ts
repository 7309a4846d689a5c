import { Ajv2020 } from 'ajv/dist/2020.js';
import fc from 'fast-check';
import { expect, it } from 'vitest';
import { fit } from '../../../src/base/schema/fit.js';
import { draftRead } from '../../../src/grade/explore/arguments/read-draft.js';
import { edgeCases, invalidCases } from '../../../src/grade/explore/arguments/variations.js';
import { knowledgeOf } from '../../../src/grade/explore/values/knowledge.js';
import { LineReader } from '../../../src/mcp/protocol/lines.js';
import { toolOf } from '../../../src/mcp/protocol/tool.js';
import { object } from '../../support/fixtures.js';

const draft = (tool) => draftRead(tool, knowledgeOf([tool]));
const range = (low, high) => fc.tuple(fc.integer({ min: low, max: high }), fc.nat(20));
const { schema, objectSchema } = fc.letrec((tie) => ({
  schema: fc.oneof(
    { maxDepth: 3 },
    range(0, 30).map(([minLength, more]) => ({ type: 'string', minLength, maxLength: minLength + more })),
    range(-50, 500).map(([minimum, more]) => ({ type: 'integer', minimum, maximum: minimum + more })),
    fc.constantFrom(
      { type: 'boolean' },
      { type: 'string', enum: ['a', 'b'] },
      { type: 'string', pattern: '^[A-Z]{2}-\\d+$' },
      { type: 'number', exclusiveMinimum: 0, exclusiveMaximum: 1 },
      { type: 'integer', multipleOf: 5, minimum: 1 },
      { type: ['boolean', 'string'] },
    ),
    tie('schema').map((inner) => ({ anyOf: [{ type: 'null' }, inner] })),
    fc.tuple(tie('schema'), fc.nat(3)).map(([items, minItems]) => ({ type: 'array', items, minItems })),
    tie('objectSchema'),
  ),
  objectSchema: fc
    .dictionary(fc.constantFrom('id', 'name', 'query', 'limit', 'type', 'items', 'path'), tie('schema'), { maxKeys: 4 })
    .map((properties) => ({
      ...object({ ...properties }, Object.keys(properties).slice(1)),
      additionalProperties: false,
    })),
}));

it('makes valid calls that another validator accepts, and invalid ones that it refuses', () => {
  const ajv = new Ajv2020({ strict: false });
  const property = fc.property(objectSchema, (inputSchema) => {
    const tool = toolOf({ name: 'get_thing', inputSchema });
    const accepts = ajv.compile(inputSchema);
    const base = draft(tool);
    expect([base.valid, accepts(base.arguments)]).toEqual([true, true]);
    for (const { purpose, draft: varied } of [...edgeCases(tool, base), ...invalidCases(tool, base, false)]) {
      expect(accepts(varied.arguments)).toBe(purpose === 'edge' || purpose === 'unknown-id');
    }
  });
  fc.assert(property, { seed: 3, numRuns: 200 });
});

it('agrees with another validator on any value', () => {
  const ajv = new Ajv2020({ strict: false });
  const property = fc.property(schema, fc.jsonValue({ maxDepth: 2 }), (one, value) => {
    expect(fit(one, value).verdict).toBe(ajv.validate(one, value) ? 'fits' : 'misfit');
  });
  fc.assert(property, { seed: 4 });
});

it('ends on recursive and huge schemas', () => {
  const tree = toolOf({ inputSchema: object({ children: { type: 'array', items: { $ref: '#' } } }, ['children']) });
  expect(draft(tree).valid).toBe(true);
  expect(draft(toolOf({ inputSchema: object({ self: { $ref: '#' } }, ['self']) })).valid).toBe(false);
  expect(
    draft(toolOf({ inputSchema: object({ rows: { type: 'array', items: {}, minItems: 1e9 } }, ['rows']) })).valid,
  ).toBe(false);
});

it('gives up on a pattern that backtracks for ever', () => {
  expect(fit({ type: 'string', pattern: '^(a+)+$' }, `${'a'.repeat(60)}!`)).toEqual({
    verdict: 'unknown',
    limit: expect.stringContaining('2 seconds'),
  });
});

it('reads the same lines however the bytes are cut into chunks', () => {
  const line = fc.string({ unit: 'grapheme', minLength: 1 }).filter((text) => text.trim() !== '');
  const property = fc.property(fc.array(line), fc.integer({ min: 1, max: 9 }), (lines, size) => {
    const [seen, bytes] = [[], Buffer.from(lines.join('\r\n'))];
    const reader = new LineReader(
      1000,
      (text) => seen.push(text),
      () => seen.push(null),
    );
    for (let start = 0; start < bytes.length; start += size) reader.push(bytes.subarray(start, start + size));
    reader.flush();
    expect(seen).toEqual(lines);
  });
  fc.assert(property, { seed: 5 });
});
