import { quote } from '../../../base/text.js';
import { proseOf } from '../core/prose.js';
import { defineRule, eachTool } from '../core/rule.js';

export const descriptionIsRoute = defineRule({
  id: 'description-is-route',
  severity: 'note',
  needs: 'listing',
  part: 'definitions',
  summary: 'The description is only an HTTP method and a path.',
  fix: 'Say in words what the call does.',
  check: eachTool((tool) => {
    const { lead, leadIsRoute, informative } = proseOf(tool);
    if (!leadIsRoute || informative.some((sentence) => sentence !== lead)) return null;
    return { path: 'description', message: 'is described only by its HTTP route.', evidence: quote(lead, 100) };
  }),
});
