import { defineRule, eachCall } from '../core/rule.js';

export const secretInResult = defineRule({
  id: 'secret-in-result',
  severity: 'error',
  needs: 'calls',
  part: 'calls',
  summary:
    'A reply holds a credential, which then goes to the model and its provider. It is an error if the server was given ' +
    "that credential, or if an error reply holds a key under a credential's name. Anything else that looks like one " +
    'is a warning. Cursors, placeholders and echoes of the arguments are not reported. The value is never shown.',
  fix: 'Mask credentials before they go into a result or an error.',
  check: eachCall(({ call }) =>
    call.leaks.map(({ label, given, certain }) => ({
      severity: given || certain ? 'error' : 'warning',
      message: given
        ? `hands the model the value of ${label}.`
        : certain
          ? `hands the model an error that holds ${label}.`
          : `returns what looks like ${label}.`,
      evidence: `${label}: [redacted]`,
    })),
  ),
});
