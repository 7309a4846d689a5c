import { excerpt, quote } from '../../../base/text.js';
import { whatWasSent } from '../core/call-wording.js';
import { defineRule, eachFailure } from '../core/rule.js';

export const callFailed = defineRule({
  id: 'call-failed',
  severity: 'error',
  needs: 'calls',
  part: 'calls',
  summary:
    'A call that fits the schema failed, and no made-up value, missing credential or missing network can explain ' +
    'it. A read is repeated first. If its error neither admits a fault nor gives a reason that we can read, it is a warning.',
  fix: 'Fix the handler. If the tool cannot work as the server is set up, leave it out of the listing.',
  check: eachFailure('call-failed', ({ call, reading, verdict }, input) => {
    const hit = { cause: excerpt(reading.text.replaceAll(call.tool, ''), 60), evidence: quote(reading.text) };
    if (verdict.kind === 'unknown-tool')
      return {
        ...hit,
        message: 'is listed, but the server does not know it when it is called.',
        fix: 'Register a handler under exactly the listed name, or take the tool out of the listing.',
      };
    if (verdict.kind === 'unmeetable')
      return {
        ...hit,
        message: `asks for ${input}, which ${Object.hasOwn(call.arguments, input) ? 'it was sent' : 'its schema does not offer'}.`,
        fix: 'Have the handler read each input under the name that the schema gives it.',
      };
    if (!verdict.doubtful) return { ...hit, message: `fails on ${whatWasSent(call)}.` };
    const fix = 'If that is a fault, fix the handler. If it is expected here, say in the error what must happen first.';
    return { ...hit, fix, severity: 'warning', message: `refuses ${whatWasSent(call)}, which holds no made-up value.` };
  }),
});
