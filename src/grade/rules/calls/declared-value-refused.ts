import { quote } from '../../../base/text.js';
import { valueAt } from '../../infer/model/values.js';
import { defineRule, eachFailure } from '../core/rule.js';

export const declaredValueRefused = defineRule({
  id: 'declared-value-refused',
  severity: 'warning',
  needs: 'calls',
  part: 'calls',
  summary:
    'A tool failed for a value of its own `enum`, or for a `null` that its schema allows, in a call that passed with another value.',
  fix: 'Support the value, or take it out of the schema.',
  check: eachFailure('declared-value-refused', ({ call, reading }, path) => ({
    path,
    message: `refuses ${JSON.stringify(valueAt(call.arguments, path))} for ${path}, although its schema offers that value.`,
    evidence: quote(reading.text),
  })),
});
