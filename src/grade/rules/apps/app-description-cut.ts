import { formatNumber, quote } from '../../../base/text.js';
import { isCut } from '../../infer/apps/app-results.js';
import { appRule } from '../core/app-rule.js';
import { descriptionCut } from '../definitions/description-cut.js';

export const appDescriptionCut = appRule({
  id: 'app-description-cut',
  severity: 'warning',
  summary: "Part of a tool's description did not reach an app's model.",
  fix: "Put what matters first, and move the details of an input into that input's description.",
  explainedBy: [descriptionCut],
  findIn: (app, { tools }) =>
    (app.tools ?? []).filter(isCut).map(({ name, description }) => {
      const { sent = 0, kept = 0, firstLoss } = description ?? {};
      const text = tools.find((tool) => tool.name === name)?.description ?? '';
      return {
        tool: name,
        path: 'description',
        size: sent - kept,
        evidence: `lost from ${quote(text.slice(firstLoss ?? 0), 100)}`,
        says: (apps) =>
          `has its description cut in ${apps}: ${formatNumber(kept)} of ${formatNumber(sent)} characters arrive.`,
      };
    }),
});
