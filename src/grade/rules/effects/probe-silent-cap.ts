import { probeRule } from '../core/probe-rule.js';
import type { Rule } from '../core/rule.js';

export const probeSilentCap: Rule = probeRule({
  id: 'probe-silent-cap',
  severity: 'warning',
  summary:
    'The default call returns only part of the records, with no total, cursor or notice. An agent takes it for all of them.',
  fix: 'Return the total, or a cursor, whenever there are more.',
});
