import { plural } from '../../../base/text.js';
import { LIMITS } from '../core/limits.js';
import { defineRule, wholeServer } from '../core/rule.js';

export const toolCountRefused = defineRule({
  id: 'tool-count-refused',
  severity: 'warning',
  needs: 'listing',
  part: 'definitions',
  summary: 'The server alone has more tools than some clients can put in one request.',
  fix: 'Merge similar tools, or let users switch groups of tools on.',
  clients: LIMITS.toolCount.clients,
  check: wholeServer(({ tools }) => {
    const evidence = plural(tools.length, 'tool');
    const most = LIMITS.toolCount.value;
    return tools.length > most
      ? { evidence, message: `The server lists ${evidence}, and a request may hold ${most}.` }
      : null;
  }),
});
