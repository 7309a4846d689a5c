import { formatNumber, plural } from '../../../base/text.js';
import { LIMITS } from '../core/limits.js';
import { defineRule, wholeServer } from '../core/rule.js';

export const toolCountHigh = defineRule({
  id: 'tool-count-high',
  severity: 'note',
  needs: 'listing',
  part: 'definitions',
  summary:
    'The server has more tools than the `toolCount` budget. Models choose worse among many. With `listingMode: search` only the limit of tool search applies.',
  fix: "Merge or drop tools. If your users' apps search for tools, set listingMode to search in the config.",
  check: wholeServer(({ tools, budgets, listingMode }) => {
    const most = listingMode === 'search' ? LIMITS.searchableTools.value : budgets.toolCount;
    const evidence = plural(tools.length, 'tool');
    return tools.length > most
      ? { evidence, message: `The server lists ${evidence}, and models choose worse past ${formatNumber(most)}.` }
      : null;
  }),
});
