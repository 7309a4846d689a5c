import { probeRule } from '../core/probe-rule.js';
import type { Rule } from '../core/rule.js';

export const probeUpdate: Rule = probeRule({
  id: 'probe-update',
  severity: 'error',
  summary: 'An update drops a field that it was sent, or clobbers one that it was not.',
  fix: 'Change exactly the fields that are present in the arguments.',
});
