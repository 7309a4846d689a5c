import { sum } from '../../../base/lists.js';
import { formatNumber } from '../../../base/text.js';
import { modelFacingTokens } from '../../../mcp/protocol/tokens.js';
import { defineRule, wholeServer } from '../core/rule.js';
import { removableTokens } from './definitions-unused.js';

export const listingTooLarge = defineRule({
  id: 'listing-too-large',
  severity: 'warning',
  needs: 'listing',
  part: 'cost',
  summary:
    'The names, descriptions and input schemas together pass the `listingTokens` budget. Apps that send tools up front spend that on every request.',
  fix: 'Trim the heaviest tools, merge similar ones, or let users switch groups of tools on.',
  check: wholeServer(({ tools, budgets }) => {
    const total = sum(tools.map(modelFacingTokens));
    if (total <= budgets.listingTokens) return null;
    const heaviest = tools.toSorted((a, b) => modelFacingTokens(b) - modelFacingTokens(a)).slice(0, 3);
    const removable = sum(tools.map(removableTokens));
    const saving = removable > 0 ? ` Unused definitions make up ${formatNumber(removable)}.` : '';
    return {
      overrun: total / budgets.listingTokens,
      message: `The definitions cost a model ${formatNumber(total)} tokens, and the budget is ${formatNumber(budgets.listingTokens)}.${saving}`,
      evidence: `heaviest: ${heaviest.map((tool) => `${tool.name} ${formatNumber(modelFacingTokens(tool))}`).join(', ')}`,
    };
  }),
});
