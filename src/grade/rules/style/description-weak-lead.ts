import { quote } from '../../../base/text.js';
import { contentWords, isDescribed, proseOf } from '../core/prose.js';
import { defineRule, eachTool } from '../core/rule.js';

const MAX_LEAD_CHARS = 300;
const BANNER = /^#|^[^\p{L}]*(IMPORTANT|WARNING|NOTE|MANDATORY|CRITICAL|CAUTION)\b|^\S+( \S+){0,2}:$/u;

export const descriptionWeakLead = defineRule({
  id: 'description-weak-lead',
  severity: 'note',
  needs: 'listing',
  part: 'definitions',
  summary:
    'The description does not open with a sentence that can stand alone: it opens with a heading, a banner or ' +
    `filler, or runs past ${MAX_LEAD_CHARS} characters. Tool lists and searches often show only that sentence.`,
  fix: 'Open with one short sentence that says what the tool does.',
  check: eachTool((tool) => {
    const { lead } = proseOf(tool);
    const isWeak = lead.length > MAX_LEAD_CHARS || BANNER.test(lead) || contentWords(lead).length < 2;
    if (!isDescribed(tool) || !isWeak) return null;
    return {
      path: 'description',
      message: 'does not open its description with a short sentence on what it does.',
      evidence: quote(lead, 100),
    };
  }),
});
