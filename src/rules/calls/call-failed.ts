import { excerpt, quote } from '../../base/text.js';
import { whatWasSent } from '../call-wording.js';
import { eachFailure, type Rule } from '../rule.js';

export const callFailed: Rule = {
  id: 'call-failed',
  severity: 'error',
  summary:
    'A call that fits the schema failed, and no made-up value, missing credential or missing network can explain ' +
    'it. If its error neither admits a fault nor gives a reason that we can read, it is a warning.',
  fix: 'Mend the handler. If the tool cannot work as the server is set up, leave it out of the listing.',
  check: eachFailure('call-failed', ({ call, reading, verdict }) => {
    const hit = { cause: excerpt(reading.text, 60), evidence: quote(reading.text) };
    if (!('doubtful' in verdict)) return { ...hit, message: `fails on ${whatWasSent(call)}.` };
    const fix =
      'If that is a fault, mend the handler. If it is expected here, say in the error what must happen first.';
    return { ...hit, fix, severity: 'warning', message: `refuses ${whatWasSent(call)}, which holds no made-up value.` };
  }),
};
