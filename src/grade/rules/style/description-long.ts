import { formatNumber } from '../../../base/text.js';
import { defineRule, eachTool } from '../core/rule.js';
import { cutOf } from '../core/text-cut.js';

export const descriptionLong = defineRule({
  id: 'description-long',
  severity: 'note',
  needs: 'listing',
  part: 'definitions',
  summary: 'The description passes the `descriptionChars` budget. One that apps cut is left to `description-cut`.',
  fix: "Keep what decides when to call the tool, and move details of an input into that input's description.",
  check: eachTool(({ description }, { budgets }) => {
    const size = description.length;
    if (size <= budgets.descriptionChars || cutOf(description)) return null;
    const evidence = `${formatNumber(size)} characters`;
    return {
      path: 'description',
      size,
      evidence,
      message: `has a description of ${evidence}, and the budget is ${formatNumber(budgets.descriptionChars)}.`,
    };
  }),
});
