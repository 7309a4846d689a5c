import { expect, it } from 'vitest';
import { EXAMPLES } from '../../../scripts/reference/examples.js';
import { RULES } from '../../../src/grade/rules/index.js';
import { lint, test } from '../../../src/index.js';
import { findingOf, listing, server, tool } from '../../support/fixtures.js';

it('has an example of every rule', () => {
  expect(Object.values(EXAMPLES).flatMap(Object.keys).sort()).toEqual(RULES.map(({ id }) => id).sort());
});

const ASSESS = {
  definitions: (parts) => lint(listing([parts].flat().map((part) => tool(part.name ?? 'get_tide', part)))),
  results: (result) =>
    test(
      server({
        state: { result },
        tools: [tool('get_invoice', { run: (_, { result }) => result }), tool('list_invoices')],
      }),
    ),
};

for (const [group, assess] of Object.entries(ASSESS))
  it.each(Object.entries(EXAMPLES[group]))('finds %s in its bad example, and not in its good one', async (id, pair) => {
    const found = [];
    for (const example of pair) found.push(findingOf(await assess(example), id) !== undefined);
    expect(found).toEqual([true, false]);
  });
