import { eachBreach } from '../core/check-rule.js';
import { defineRule } from '../core/rule.js';

export const protocolBreach = defineRule({
  id: 'protocol-breach',
  severity: 'note',
  needs: 'protocol',
  part: 'definitions',
  summary:
    'The server breaks the specification in a way that no client is known to mind, such as progress that does not rise. [The checks of the protocol](protocol.md) lists them.',
  fix: 'Follow the specification, since a later client may rely on it.',
  check: eachBreach({ harmless: 'note' }),
});
