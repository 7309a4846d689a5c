import { quote } from '../../../base/text.js';
import { defineRule, eachFailure } from '../core/rule.js';

export const optionalInputRequired = defineRule({
  id: 'optional-input-required',
  severity: 'warning',
  needs: 'calls',
  part: 'calls',
  summary:
    'A call was refused without an input that the schema calls optional, and got further with it. A choice between inputs is no fault.',
  fix: 'Add the input to "required", or give it a default.',
  check: eachFailure('optional-input-required', ({ reading }, path) => ({
    path,
    message: `needs ${path}, which its schema calls optional.`,
    evidence: quote(reading.text),
  })),
});
