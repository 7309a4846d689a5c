import { expect, it } from 'vitest';
import { readPages } from '../../../src/mcp/protocol/pager.js';

const page = (names, nextCursor) => ({
  kind: 'result',
  result: { tools: [...names].map((name) => ({ name })), nextCursor },
});
const refusal = { kind: 'error', error: { code: -32602, message: 'Bad cursor' } };

async function read(pages, isEnough) {
  const { tools, ...rest } = await readPages(async ({ cursor = 'first' }) => pages[cursor], isEnough);
  return { names: tools.map(({ name }) => name).join(''), failure: undefined, excess: undefined, ...rest };
}

it.each([
  ['to its last page', { first: page('ab', 'x'), x: page('c') }, { names: 'abc', pages: 2, repeatedCursor: null }],
  ['past an empty cursor', { first: page('a', ''), '': page('b') }, { names: 'ab' }],
  ['to an empty cursor that is refused', { first: page('a', ''), '': refusal }, { names: 'a', failure: undefined }],
  [
    'to an empty cursor that starts again',
    { first: page('a', ''), '': page('a', '') },
    { names: 'a', repeatedCursor: null },
  ],
  ['to a cursor that comes again', { first: page('a', 'x'), x: page('b', 'x') }, { names: 'ab', repeatedCursor: 'x' }],
  ['to a page that comes again', { first: page('ab', 'x'), x: page('ba', 'y') }, { names: 'ab', repeatedCursor: 'x' }],
  ['to a refusal', { first: page('a', 'x'), x: refusal }, { names: 'a', failure: refusal }],
])('follows a list %s', async (_, pages, expected) => {
  expect(await read(pages)).toMatchObject(expected);
});

it('stops at a page that is enough', async () => {
  expect(await read({ first: page('a', 'x'), x: refusal }, () => true)).toMatchObject({
    names: 'a',
    failure: undefined,
  });
});

it('gives up on a list with no end', async () => {
  const { excess } = await readPages(async ({ cursor = '0' }) => page('', String(Number(cursor) + 1)));
  expect(excess).toBe('more than 2,000 pages');
});
