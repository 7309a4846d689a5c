import { eachBreach } from '../core/check-rule.js';
import { defineRule } from '../core/rule.js';

export const taskMalformed = defineRule({
  id: 'task-malformed',
  severity: 'warning',
  needs: 'protocol',
  part: 'definitions',
  summary:
    'A task lacks a field that its status needs, cannot be found after it was returned, or is not refused or acknowledged as the specification asks.',
  fix: 'Store a task before you return it, and give it a taskId, a status, both times and its time to live.',
  check: eachBreach({ task: 'warning' }),
});
