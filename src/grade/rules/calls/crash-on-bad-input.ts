import { lastWords, whatWasSent } from '../core/call-wording.js';
import { defineRule, eachFailure } from '../core/rule.js';

export const crashOnBadInput = defineRule({
  id: 'crash-on-bad-input',
  severity: 'error',
  needs: 'calls',
  part: 'calls',
  summary:
    'The server exited, or dropped the connection, during a call that it should have refused. One slip of a model then costs the user every tool.',
  fix: 'Check the tool name and the arguments before using them, and return what is wrong with isError.',
  check: eachFailure('crash-on-bad-input', ({ call }) => ({
    message: call.purpose === 'unknown-tool' ? 'crashes.' : `crashes the server on ${whatWasSent(call)}.`,
    evidence: lastWords(call.reply),
  })),
});
