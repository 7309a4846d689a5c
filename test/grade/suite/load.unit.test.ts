import { expect, it } from 'vitest';
import { loadSuite } from '../../../src/grade/suite/load.js';
import { forText, mismatches } from '../../../src/grade/suite/match.js';
import { steadied } from '../../../src/grade/suite/steady.js';
import { filled, literal } from '../../../src/mcp/protocol/references.js';
import { plainResult } from '../../../src/mcp/protocol/reply.js';
import { file } from '../../support/fixtures.js';
import { SHOP_TESTS } from '../../support/shop.js';

const load = (text) => loadSuite({ path: file('shop.tests.yaml', text), isTrusted: true });
const plain = ({ path, ...suite }) => JSON.parse(JSON.stringify(suite));

it.each([
  ['CRLF and a byte-order mark', `\ufeff${SHOP_TESTS.replaceAll('\n', '\r\n')}`],
  ['UTF-16', Buffer.from(`\ufeff${SHOP_TESTS}`, 'utf16le')],
  ['an empty teardown', `${SHOP_TESTS}teardown:\n`],
])('reads a file with %s like the clean one', async (_, text) => {
  expect(plain(await load(text))).toEqual(plain(await load(SHOP_TESTS)));
});

it.each([
  ['expect: { data', 'expcet: { data', /:9 has the unknown key .*expcet/, /Did you mean expect/],
  ['error: true', 'eror: true', /:12 has the unknown key .*eror/, /Did you mean error/],
  ['error: true', 'error: yes', /:12, at .*true or false/],
  ['text: not found', 'text: ""', /:12: text takes a part/],
  ['text: not found', 'text: ', /:12: text takes a part/],
  ['text: not found', 'text: { matches: found }', /:12: matches is no matcher. Did you mean \$matches/],
  ['text: not found', 'text: { $matches: "(" }', /:12: Invalid regular expression/],
  [
    '{ item: lamp } }\n      - tool',
    '{ item: { $not: { $lenght: 2 } } } }\n      - tool',
    /:9: \$lenght is no matcher/,
  ],
  ['{{made.data', '{{mad.data', /:8: .* names no earlier step/, /Did you mean made/],
  ['{{made.data.id', '{{env', /:8: .* names no variable/],
  ['data: { item: lamp }', 'data: ', /:9: data expects nothing/],
  ['{{made.data', '{{made.dta', /:8: .* names no part of made/],
  ['"{{made.data.id}}"', '{{made.data.id}}', /needs its quotes at line 8/],
  ['    steps:', '\tsteps:', /not valid YAML.* line 5/],
  ['tests:', 'test:', /:3 has the unknown key test/],
  ['  - tool: open_store', '  - open_store', /:2, at setup.0: expected a step/],
  [SHOP_TESTS, `${SHOP_TESTS}  - { name: empty, steps: [] }`, /:13, at .*at least one step/],
  [
    SHOP_TESTS,
    `${SHOP_TESTS}  - { name: a new order can be read back, steps: [tool: x] }`,
    /:13: another test is also named/,
  ],
  [SHOP_TESTS, '# nothing yet', /there is no test/],
])('refuses %s written as %s, with its line', async (right, wrong, message, cure = /./) => {
  await expect(load(SHOP_TESTS.replace(right, () => wrong))).rejects.toMatchObject({
    name: 'UsageError',
    message: expect.stringMatching(message),
    cure: expect.stringMatching(cure),
  });
});

it('reads 12.50 as a number, and 007 as a text', async () => {
  const { setup } = await load('setup: [{ tool: x, arguments: { price: 12.50, id: 007 } }]');
  expect(setup[0].arguments).toEqual({ price: 12.5, id: '007' });
});

const ORDER = { id: 'A-1', count: 2, note: null, lines: [{ item: 'lamp', size: 1 }, { item: 'desk' }] };

it.each([
  [{ count: 2 }, { count: '2' }],
  [{ note: null }, { missing: null }],
  [{ lines: [{ item: 'lamp' }, {}] }, { lines: [{ item: 'lamp' }] }],
  [{ lines: { $contains: { item: 'desk' } } }, { lines: { $contains: { item: 'pen' } } }],
  [{ lines: { $length: 2 } }, { lines: { $length: { $min: 3 } } }],
  [{ id: { $matches: '^A-\\d$' } }, { missing: { $matches: 'undefined' } }],
  [{ $equals: ORDER }, { $equals: { id: 'A-1' } }],
  [{ secret: { $absent: true } }, { note: { $absent: true } }],
  [{ id: { $not: 'A-2' } }, { missing: { $not: 'A-2' } }],
  [{ count: { $type: 'number', $max: 2 } }, { note: { $max: 2 } }],
  [{}, { id: { item: { $absent: true } } }],
])('matches %j and not %j', (right, wrong) => {
  expect([mismatches(ORDER, right).length, mismatches(ORDER, wrong).length]).toEqual([0, 1]);
});

it('takes a plain text for a part, also under $not', () => {
  const holds = (expected) => mismatches('Order 7 not found', forText(expected)).length === 0;
  expect(['not found', 7, { $not: 'stack' }, { $not: 'found' }, { $equals: 'not found' }].map(holds)).toEqual([
    true,
    true,
    true,
    false,
    false,
  ]);
});

it('masks what changes between runs, and no more', () => {
  const value = {
    at: '2026-03-01T10:00:00Z',
    due: '2026-03-01',
    tookMs: 4,
    price: 1999,
    rows: [{ n: 1, ref: 'of 123e4567-e89b-42d3-a456-426614174000' }],
  };
  expect(steadied(value, [['rows', '*', 'n']])).toEqual({
    ...value,
    at: '<time>',
    tookMs: '<duration>',
    rows: [{ n: '<masked>', ref: 'of <uuid>' }],
  });
});

it.each(['{{env.KEY}}', '{{{env.KEY}}', 'a {{{{ b }}', '{'])('sends the text %s of a server back as it is', (text) => {
  expect(filled(literal(text), { lbrace: '{', env: { KEY: 'secret' } })).toBe(text);
});

it('does not let $not pass because a list has no fields', () => {
  expect(mismatches([{ item: 'desk' }], { $not: { item: 'desk' } })).toHaveLength(1);
});

it.each(['2026/12/29 下午3:04:05', '12/29/2026, 3:04:05 PM'])('masks the date of %s with its time', (text) => {
  expect(steadied(text)).toBe('<time>');
});

it('reads JSON text that a framework has wrapped', () => {
  const text = '{"id": 7}';
  const result = { content: [{ type: 'text', text }], structuredContent: { result: text } };
  expect(plainResult({ kind: 'result', result }).data).toEqual({ id: 7 });
});
