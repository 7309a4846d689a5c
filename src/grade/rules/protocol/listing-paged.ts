import { plural } from '../../../base/text.js';
import { isRefuted } from '../core/app-rule.js';
import { LIMITS } from '../core/limits.js';
import { defineRule, liveServer } from '../core/rule.js';

export const listingPaged = defineRule({
  id: 'listing-paged',
  severity: 'warning',
  needs: 'protocol',
  part: 'definitions',
  summary: 'The tools come in several pages. That is legal, but an app reads only the first.',
  fix: 'Return all tools in one page.',
  clients: LIMITS.pages.clients,
  check: liveServer(({ pages, repeatedCursor }, context) => {
    if (pages <= LIMITS.pages.value || repeatedCursor !== null) return null;
    if (isRefuted(context, LIMITS.pages.clients, ({ tools }) => tools?.at(-1)?.seenAs != null)) return null;
    const evidence = plural(pages, 'page');
    return {
      path: 'tools/list',
      evidence,
      message: `The tools come in ${evidence}. That is legal, but ${LIMITS.pages.clients} is reported to read only the first.`,
    };
  }),
});
