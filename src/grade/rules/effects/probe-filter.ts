import { probeRule } from '../core/probe-rule.js';
import type { Rule } from '../core/rule.js';

export const probeFilter: Rule = probeRule({
  id: 'probe-filter',
  severity: 'error',
  summary: 'A filter lets through records that do not match it.',
  fix: 'Apply the filter, or take it out of the schema.',
});
