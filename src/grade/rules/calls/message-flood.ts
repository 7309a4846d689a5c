import { whatWasSent } from '../core/call-wording.js';
import { defineRule, eachFailure } from '../core/rule.js';

export const messageFlood = defineRule({
  id: 'message-flood',
  severity: 'error',
  needs: 'calls',
  part: 'calls',
  summary: 'During one call, the server sent more than 50,000 notifications or 1,000 requests in a minute.',
  fix: 'Send progress and log messages a few times a second at most.',
  check: eachFailure('message-flood', ({ call, reading }) => ({
    message: `floods the client on ${whatWasSent(call)}.`,
    evidence: reading.text,
  })),
});
