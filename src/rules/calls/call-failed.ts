import { excerpt, quote } from '../../base/text.js';
import { whatWasSent } from '../call-wording.js';
import { eachFailure, type Rule } from '../rule.js';

export const callFailed: Rule = {
  id: 'call-failed',
  severity: 'error',
  summary:
    'A call that fits the schema failed, and no made-up value, missing credential or missing network can explain it.',
  fix: 'Mend the handler. If the tool cannot work as the server is set up, leave it out of the listing.',
  check: eachFailure('call-failed', ({ call, reading }) => ({
    cause: excerpt(reading.text, 60),
    message: `fails on ${whatWasSent(call)}.`,
    evidence: quote(reading.text),
  })),
};
