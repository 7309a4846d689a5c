import { quote } from '../../../base/text.js';
import { isDescribed, proseOf } from '../core/prose.js';
import { defineRule, eachTool } from '../core/rule.js';

export const descriptionRepeatsName = defineRule({
  id: 'description-repeats-name',
  severity: 'note',
  needs: 'listing',
  part: 'definitions',
  summary: 'The description adds nothing to the name. Length is not asked for, and filler does not count.',
  fix: 'Add what the name cannot say: what it returns, what it covers, or how it differs from its neighbours.',
  check: eachTool((tool) =>
    isDescribed(tool) && proseOf(tool).informative.length === 0
      ? {
          path: 'description',
          message: 'has a description that says no more than its name.',
          evidence: quote(tool.description, 100),
        }
      : null,
  ),
});
