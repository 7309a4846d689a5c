import { probeRule } from '../core/probe-rule.js';
import type { Rule } from '../core/rule.js';

export const probePaging: Rule = probeRule({
  id: 'probe-paging',
  severity: 'error',
  summary: 'A cursor, an offset or a page number repeats or skips records.',
  fix: 'Start each page just after the last record of the one before, in a fixed order.',
});
