import { lastWords, whatWasSent } from '../core/call-wording.js';
import { defineRule, eachFailure } from '../core/rule.js';

export const crashOnValidInput = defineRule({
  id: 'crash-on-valid-input',
  severity: 'error',
  needs: 'calls',
  part: 'calls',
  summary:
    'The server exited during a valid call, or dropped the connection each time while it answered other requests. ' +
    'For a read tool this is confirmed on a fresh process.',
  fix: 'Catch the failure in the handler and return it with isError.',
  check: eachFailure('crash-on-valid-input', ({ call }) => ({
    cause: lastWords(call.reply),
    message: `crashes the server on ${whatWasSent(call)}.`,
    evidence: lastWords(call.reply),
  })),
});
