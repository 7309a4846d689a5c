import { eachBreach } from '../core/check-rule.js';
import { defineRule } from '../core/rule.js';

export const secretExposed = defineRule({
  id: 'secret-exposed',
  severity: 'warning',
  needs: 'protocol',
  part: 'definitions',
  summary:
    'The server put a credential in a log message or in a URL for the user, asked for one in a form, or gave its tasks IDs that can be guessed.',
  fix: 'Keep secrets out of logs, forms and URLs. Ask for one on a page of your own, and make task IDs at random.',
  check: eachBreach({ unsafe: 'warning' }),
});
