import { probeRule } from '../core/probe-rule.js';
import type { Rule } from '../core/rule.js';

export const probeDelete: Rule = probeRule({
  id: 'probe-delete',
  severity: 'error',
  summary: 'A record that was reported as deleted can still be read.',
  fix: 'Delete the record, or return an error.',
});
