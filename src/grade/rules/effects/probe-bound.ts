import { probeRule } from '../core/probe-rule.js';
import type { Rule } from '../core/rule.js';

export const probeBound: Rule = probeRule({
  id: 'probe-bound',
  severity: 'error',
  summary: '`limit` or its kin is ignored or off by one. A limit that only the description offers counts too.',
  fix: 'Return at most, and if there are enough exactly, as many records as were asked for. Put the input in the schema.',
});
