import { quote } from '../../base/text.js';
import { whatWasSent } from '../call-wording.js';
import { eachFailure, type Rule } from '../rule.js';

export const failureAsSuccess: Rule = {
  id: 'failure-as-success',
  severity: 'error',
  summary:
    'A call that was built to fail did fail, by its own text, but without `isError`. Agents carry on as if it had ' +
    'worked. For a batch whose only item failed, it is a warning.',
  fix: 'Set isError: true on every result that reports a failure.',
  check: eachFailure('failure-as-success', ({ call, reading }) => {
    const hit = { path: call.varied ?? undefined, evidence: quote(reading.text || JSON.stringify(reading.structured)) };
    const isBatch = call.purpose === 'unknown-id' && Array.isArray(call.arguments[call.varied ?? '']);
    return isBatch
      ? {
          ...hit,
          severity: 'warning',
          message: `reports success when every item of ${call.varied} has failed.`,
          fix: 'Set isError: true when no item succeeded.',
        }
      : { ...hit, message: `answers ${whatWasSent(call)} with a failure, but does not set isError.` };
  }),
};
