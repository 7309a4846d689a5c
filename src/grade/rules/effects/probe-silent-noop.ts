import { probeRule } from '../core/probe-rule.js';
import type { Rule } from '../core/rule.js';

export const probeSilentNoop: Rule = probeRule({
  id: 'probe-silent-noop',
  severity: 'error',
  summary:
    'A second write to one key gives no error and no notice, and changes nothing. If the description says so, it is a warning.',
  fix: 'Store the new values, or answer that the key exists and was left unchanged.',
});
