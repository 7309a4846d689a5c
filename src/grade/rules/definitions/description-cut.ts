import { formatNumber } from '../../../base/text.js';
import { isCut } from '../../infer/apps/app-results.js';
import type { AppResult } from '../../infer/apps/types.js';
import { isRefuted } from '../core/app-rule.js';
import { LIMITS } from '../core/limits.js';
import { defineRule, eachTool } from '../core/rule.js';
import { cutOf } from '../core/text-cut.js';

export const descriptionCut = defineRule({
  id: 'description-cut',
  severity: 'warning',
  needs: 'listing',
  part: 'definitions',
  summary: 'A description is so long that an app cuts it. The finding shows the first words that are lost.',
  fix: `Put what matters first and stay under ${formatNumber(LIMITS.olderTextChars.value)} characters. Details of an input belong in that input's description.`,
  clients: LIMITS.textChars.clients,
  check: eachTool(({ name, description }, context) => {
    const cut = cutOf(description);
    const arrivedWhole = ({ tools }: AppResult): boolean =>
      tools?.some((tool) => tool.name === name && tool.seenAs && !isCut(tool)) ?? false;
    if (!cut || isRefuted(context, cut.clients, arrivedWhole)) return null;
    const { clients, evidence, where } = cut;
    const size = description.length;
    return {
      path: 'description',
      size,
      clients,
      evidence,
      message: `has a description of ${formatNumber(size)} characters, and ${where}.`,
    };
  }),
});
