import { quote } from '../../../base/text.js';
import { defineRule, eachCall } from '../core/rule.js';

export const clientFeatureAssumed = defineRule({
  id: 'client-feature-assumed',
  severity: 'warning',
  needs: 'calls',
  part: 'calls',
  summary:
    'A tool asked for elicitation, sampling or roots, which the client had not declared, and gave no answer without it. ' +
    'It works only in apps that have that feature.',
  fix: "Check the client's capabilities first. Without the feature, take the answer as an input or use a default.",
  check: eachCall(({ call, reading, invalid, verdict }) =>
    call.asked && !call.offered && !invalid && verdict.outcome === 'inconclusive' && verdict.lacks === 'client'
      ? {
          cause: call.asked,
          message: `sends ${call.asked} to a client that has not offered it.`,
          evidence: quote(reading.text),
        }
      : null,
  ),
});
