import { whatWasSent } from '../core/call-wording.js';
import { defineRule, eachFailure } from '../core/rule.js';

export const callTimeout = defineRule({
  id: 'call-timeout',
  severity: 'error',
  needs: 'calls',
  part: 'calls',
  summary:
    'A call got neither a reply nor progress within the timeout. A read is tried once more on a fresh process, and ' +
    'after that the tool is not called again.',
  fix: "Answer every request, with an error if need be, and keep child processes off the server's stdin. If the tool is only slow, raise --timeout.",
  check: eachFailure('call-timeout', ({ call, reading }) => ({
    message: `hangs on ${whatWasSent(call)}: ${reading.text}.`,
    evidence: reading.text,
  })),
});
