import { expect, it } from 'vitest';
import { judgeStatement } from '../../../../src/mcp/effects/statement/index.js';
import { OTHER_READS, OTHER_UNPROVED, OTHER_WRITES, PROSE, SQL_READS, SQL_UNPROVED, SQL_WRITES } from './cases.js';

it.each([...SQL_READS, ...OTHER_READS])('proves that %j reads', async (statement) => {
  expect(await judgeStatement(statement)).toEqual({ effect: 'reads' });
});

it.each([...SQL_WRITES, ...OTHER_WRITES])('sees that %j writes', async (statement) => {
  expect(await judgeStatement(statement)).toMatchObject({ effect: 'writes' });
});

it.each([...SQL_UNPROVED, ...OTHER_UNPROVED, ...PROSE])('proves nothing of %j', async (statement) => {
  expect(await judgeStatement(statement)).toMatchObject({ effect: 'unknown' });
});

it('finds a writing stage at any depth of a pipeline', async () => {
  const pipeline = [{ $facet: { a: [{ $merge: 'orders' }] } }];
  expect(await judgeStatement(pipeline)).toEqual({ effect: 'writes', reason: 'it has the stage $merge' });
});

it('parses no statement past the limit, and still finds a write in it', async () => {
  const long = `SELECT 1${' '.repeat(50_000)}, 2`;
  expect(await judgeStatement(long)).toEqual({ effect: 'unknown', reason: 'it is longer than 50,000 characters' });
  expect(await judgeStatement(`${long}; DELETE FROM orders`)).toMatchObject({ effect: 'writes' });
});

it.each([
  ['', '# '],
  ['', '// '],
  ['SELECT ', '('],
  ['SELECT ', ':a'],
  ['SELECT ', 'delete from '],
  ['MATCH (n) ', '/* '],
  ['ASK { ', 'a'],
  ['', '{a'],
])('gives up on %j followed by a run of %j', async (opening, part) => {
  const { effect } = await judgeStatement(opening + part.repeat(40_000 / part.length));
  expect(effect).not.toBe('reads');
});
