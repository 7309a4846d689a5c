import { expect, it } from 'vitest';
import { lint } from '../../../src/index.js';
import { findingOf, listing, object, string, tool } from '../../support/fixtures.js';

const withDefault = (name, pattern, value) =>
  tool(name, { inputSchema: object({ code: string({ pattern, default: value }) }) });

it("does not let one server's slow patterns decide what is known of another", { timeout: 60_000 }, async () => {
  const slow = Array.from({ length: 300 }, (_, index) => withDefault(`get_${index}`, '^(a+)+$', `${'a'.repeat(60)}!`));
  expect((await lint(listing(slow))).unchecked).toMatchObject([{ rule: 'default-invalid' }]);
  const other = await lint(listing([withDefault('get_code', '^[A-Z]+$', 'abc')]));
  expect(other.unchecked).toEqual([]);
  expect(findingOf(other, 'default-invalid').tools).toEqual(['get_code']);
});
