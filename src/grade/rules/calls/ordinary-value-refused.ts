import { quote } from '../../../base/text.js';
import { valueAt } from '../../infer/model/values.js';
import { defineRule, eachFailure } from '../core/rule.js';

export const ordinaryValueRefused = defineRule({
  id: 'ordinary-value-refused',
  severity: 'error',
  needs: 'calls',
  part: 'calls',
  summary:
    "A search that takes plain words fails with a parser's or a database's own complaint when they hold an apostrophe, a hyphen or a bracket. " +
    'One whose description names a syntax is not tried.',
  fix: 'Pass the text as a parameter, or quote it, before it goes into a query or a pattern. If it has a syntax, say so in its description.',
  check: eachFailure('ordinary-value-refused', ({ call, reading }, path) => ({
    path,
    message: `fails when ${path} is ${JSON.stringify(valueAt(call.arguments, path))}.`,
    evidence: quote(reading.text),
  })),
});
