import { quote } from '../../base/text.js';
import { isRawException } from '../../evidence/error-text.js';
import { judgeCalls } from '../../evidence/verdict.js';
import { whatWasSent } from '../call-wording.js';
import { guidanceForSlip } from '../guidance.js';
import { eachCall, type Rule } from '../rule.js';

export const errorUnhelpful: Rule = {
  id: 'error-unhelpful',
  severity: 'note',
  summary:
    'The error for an invalid call does not say what to correct. A raw exception or an HTTP 500, which shows that nothing checked the input, is a warning.',
  fix: 'Name the input that is wrong, and say what it takes.',
  check: eachCall((judged, context) => {
    if (guidanceForSlip(judged) !== 'none') return null;
    const { call, reading } = judged;
    // A tool that gives this very error to a valid call is broken, and `call-failed` says so.
    const isBroken = judgeCalls(context.evidence).some(
      (other) => other.tool === judged.tool && !other.invalid && other.reading.text === reading.text,
    );
    if (isBroken) return null;
    const evidence = quote(reading.text);
    if (call.reply.kind === 'http' && call.reply.status >= 500) {
      return {
        evidence,
        severity: 'warning',
        message: `answers ${whatWasSent(call)} with HTTP ${call.reply.status}, which apps take for a dead server.`,
      };
    }
    return isRawException(reading.text)
      ? { evidence, severity: 'warning', message: `answers ${whatWasSent(call)} with a raw exception.` }
      : { evidence, message: `refuses ${whatWasSent(call)} without saying what to correct.` };
  }),
};
