import { quote } from '../../../base/text.js';
import { contentWords, isDescribed, proseOf } from '../core/prose.js';
import { defineRule, eachTool } from '../core/rule.js';

export const descriptionWithoutPurpose = defineRule({
  id: 'description-without-purpose',
  severity: 'note',
  needs: 'listing',
  part: 'definitions',
  summary:
    'Nothing in the description tells when the tool is the right one. Any wording that names an action and its object will do.',
  fix: 'Say what the tool does, and to what.',
  check: eachTool((tool) => {
    const { lead, informative } = proseOf(tool);
    if (!isDescribed(tool) || [lead, ...informative].some((sentence) => contentWords(sentence).length >= 2))
      return null;
    return {
      path: 'description',
      message: 'has a description that gives no purpose.',
      evidence: quote(tool.description, 100),
    };
  }),
});
