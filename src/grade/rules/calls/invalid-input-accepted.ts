import { quote } from '../../../base/text.js';
import { whatWasSent } from '../core/call-wording.js';
import { defineRule, eachFailure } from '../core/rule.js';

export const invalidInputAccepted = defineRule({
  id: 'invalid-input-accepted',
  severity: 'warning',
  needs: 'calls',
  part: 'calls',
  summary:
    'A call that breaks the schema was answered as a success, or got as far as the network. Most apps pass arguments ' +
    'on unchecked, so the agent takes a wrong answer for a right one.',
  fix: 'Check the arguments against the schema, and return what is wrong with isError.',
  check: eachFailure('invalid-input-accepted', ({ call, reading, verdict }) => ({
    path: call.varied ?? undefined,
    cause: verdict.kind,
    message:
      verdict.kind === 'network'
        ? `goes to the network with ${whatWasSent(call)}, which it has not checked.`
        : `accepts ${whatWasSent(call)}.`,
    evidence: `it answered ${quote(reading.text, 100)}`,
  })),
});
