import { objectOr, stringOr } from '../../../base/json.js';
import { defineRule, liveServer } from '../core/rule.js';

export const listingOrderUnstable = defineRule({
  id: 'listing-order-unstable',
  severity: 'warning',
  needs: 'protocol',
  part: 'definitions',
  summary: "The same tools came back in another order. Each change of order voids the model provider's prompt cache.",
  fix: 'List the tools in a fixed order.',
  check: liveServer(({ relistings }, { evidence }) => {
    const first = evidence.listing.tools.map((tool) => stringOr(objectOr(tool).name, ''));
    const same = (a: string[], b: string[]): boolean => JSON.stringify(a) === JSON.stringify(b);
    const shuffled = relistings.some((names) => !same(names, first) && same(names.toSorted(), first.toSorted()));
    if (!shuffled) return null;
    // The orders themselves are in the saved evidence. Quoted here, they would make two runs differ.
    return {
      path: 'tools/list',
      message: 'The order of the tools changes between listings.',
      evidence: `${relistings.length + 1} listings in a row did not agree`,
    };
  }),
});
