import { probeRule } from '../core/probe-rule.js';
import type { Rule } from '../core/rule.js';

export const probeDeleteNothing: Rule = probeRule({
  id: 'probe-delete-nothing',
  severity: 'warning',
  summary:
    'Deleting a record that does not exist is called a success, so an agent never learns that it had the wrong key.',
  fix: 'Say that there was no such record, or how many were deleted.',
});
