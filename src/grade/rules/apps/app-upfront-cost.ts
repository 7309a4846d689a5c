import { formatNumber } from '../../../base/text.js';
import { appRule } from '../core/app-rule.js';
import { listingTooLarge } from '../definitions/listing-too-large.js';

export const appUpfrontCost = appRule({
  id: 'app-upfront-cost',
  severity: 'warning',
  summary: "The server adds more tokens to an app's first request than the `listingTokens` budget.",
  fix: listingTooLarge.fix,
  explainedBy: [listingTooLarge],
  findIn({ upFrontTokens: size }, { budgets: { listingTokens } }) {
    if (size === null || size <= listingTokens) return [];
    const evidence = `${formatNumber(size)} tokens`;
    const says = (apps: string): string =>
      `In ${apps}, the server adds up to ${evidence} to every request, and the budget is ${formatNumber(listingTokens)}.`;
    return [{ tool: null, size, evidence, says }];
  },
});
