import { formatNumber, plural } from '../../../base/text.js';
import { modelFacingTokens } from '../../../mcp/protocol/tokens.js';
import { defineRule, eachTool } from '../core/rule.js';

export const definitionLarge = defineRule({
  id: 'definition-large',
  severity: 'note',
  needs: 'listing',
  part: 'definitions',
  summary: "A tool's name, description and input schema pass the `toolTokens` budget. An output schema is not counted.",
  fix: 'Drop rarely used inputs and repeated text, or split the tool.',
  check: eachTool((tool, { budgets }) => {
    const size = modelFacingTokens(tool);
    if (size <= budgets.toolTokens) return null;
    const evidence = plural(size, 'token');
    return {
      size,
      evidence,
      message: `costs a model ${evidence}, and the budget for one tool is ${formatNumber(budgets.toolTokens)}.`,
    };
  }),
});
