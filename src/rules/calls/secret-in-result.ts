import { eachCall, type Rule } from '../rule.js';

export const secretInResult: Rule = {
  id: 'secret-in-result',
  severity: 'error',
  summary:
    'A reply holds a credential that the server was given, which then goes to the model and its provider. Text ' +
    'that only has the shape of a known kind of key is a warning. The value is never shown.',
  fix: 'Mask credentials before they go into a result or an error.',
  check: eachCall(({ call }) =>
    call.leaks.map(({ label, given }) => ({
      severity: given ? 'error' : 'warning',
      message: given ? `hands the model the value of ${label}.` : `returns what looks like ${label}.`,
      evidence: `${label}: [redacted]`,
    })),
  ),
};
