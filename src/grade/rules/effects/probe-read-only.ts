import { probeRule } from '../core/probe-rule.js';
import type { Rule } from '../core/rule.js';

export const probeReadOnly: Rule = probeRule({
  id: 'probe-read-only',
  severity: 'error',
  summary: 'A tool that is marked read-only changed what another tool lists. Seen only once, it is a warning.',
  fix: 'Set readOnlyHint to false, or move the change into a tool of its own.',
});
