import { formatNumber, plural, quote } from '../../../base/text.js';
import { replyTokens } from '../../infer/replies/tokens.js';
import { whatWasSent } from '../core/call-wording.js';
import { defineRule, eachCall } from '../core/rule.js';

export const errorTooLarge = defineRule({
  id: 'error-too-large',
  severity: 'warning',
  needs: 'calls',
  part: 'cost',
  summary: 'An error passes the `errorTokens` budget. The agent pays that for every slip.',
  fix: 'Name the one input that is wrong and what it takes. Leave out the schema, which the model already has.',
  check: eachCall(({ call, reading }, { budgets }) => {
    const size = reading.status === 'refused' ? replyTokens(call) : 0;
    if (size <= budgets.errorTokens) return null;
    return {
      size,
      message: `answers ${whatWasSent(call)} with an error of ${plural(size, 'token')}, and the budget is ${formatNumber(budgets.errorTokens)}.`,
      evidence: quote(reading.text, 100),
    };
  }),
});
