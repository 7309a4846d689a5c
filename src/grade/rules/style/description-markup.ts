import { quote } from '../../../base/text.js';
import { defineRule, eachTool } from '../core/rule.js';

const MARKUP =
  /<\/[a-z][\w-]{0,30}>|<br ?\/?>|&(nbsp|amp|quot|lt|gt);|^[ \t]*(#{1,6} \S|\|[ :|-]{5,}\|)|!\[[^\]\n]{0,100}\]\(|(?<![\w/*])\*\*\w[^*\n]{0,100}\*\*/im;

export const descriptionMarkup = defineRule({
  id: 'description-markup',
  severity: 'note',
  needs: 'listing',
  part: 'definitions',
  summary: 'The description holds HTML, or Markdown headings, tables, images or bold. Lists and code spans are fine.',
  fix: 'Write plain sentences. Markup costs tokens, and the model sees it raw.',
  check: eachTool(({ description }) => {
    const at = description.search(MARKUP);
    if (at === -1) return null;
    return {
      path: 'description',
      message: 'has markup in its description.',
      evidence: quote(description.slice(Math.max(0, at - 20)), 80),
    };
  }),
});
