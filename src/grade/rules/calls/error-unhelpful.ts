import { quote } from '../../../base/text.js';
import { says } from '../../infer/replies/error-words.js';
import { whatWasSent } from '../core/call-wording.js';
import { guidanceForSlip } from '../core/guidance.js';
import { defineRule, eachCall } from '../core/rule.js';

export const errorUnhelpful = defineRule({
  id: 'error-unhelpful',
  severity: 'note',
  needs: 'calls',
  part: 'calls',
  summary:
    'The error for an invalid call does not say what to correct. A raw exception or an HTTP 500, which shows that nothing checked the input, is a warning.',
  fix: 'Name the input that is wrong, and say what it takes.',
  check: eachCall((judged) => {
    if (guidanceForSlip(judged) !== 'none') return null;
    const { call, reading } = judged;
    const evidence = quote(reading.text);
    if (call.reply.kind === 'http' && call.reply.status >= 500) {
      return {
        evidence,
        severity: 'warning',
        message: `answers ${whatWasSent(call)} with HTTP ${call.reply.status}, which apps take for a dead server.`,
      };
    }
    return says(reading.text, 'bug')
      ? { evidence, severity: 'warning', message: `answers ${whatWasSent(call)} with a raw exception.` }
      : { evidence, message: `refuses ${whatWasSent(call)} without saying what to correct.` };
  }),
});
