import { probeRule } from '../core/probe-rule.js';
import type { Rule } from '../core/rule.js';

export const probeIdempotence: Rule = probeRule({
  id: 'probe-idempotence',
  severity: 'error',
  summary: 'A tool that is marked idempotent has a second effect. Apps retry such tools without asking.',
  fix: 'Set idempotentHint to false, or make a repeat change nothing.',
});
