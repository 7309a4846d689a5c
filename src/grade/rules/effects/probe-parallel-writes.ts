import { probeRule } from '../core/probe-rule.js';
import type { Rule } from '../core/rule.js';

export const probeParallelWrites: Rule = probeRule({
  id: 'probe-parallel-writes',
  severity: 'error',
  summary: 'Overlapping writes all succeed, and some are lost. Agents call tools in parallel.',
  fix: 'Put the read, change and write of the store behind a lock or in a transaction.',
});
