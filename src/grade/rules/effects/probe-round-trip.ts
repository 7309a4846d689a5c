import { probeRule } from '../core/probe-rule.js';
import type { Rule } from '../core/rule.js';

export const probeRoundTrip: Rule = probeRule({
  id: 'probe-round-trip',
  severity: 'error',
  summary:
    'A record that was reported as written cannot be read back, or comes back changed. Where a list or a tag may explain that, it is a warning.',
  fix: 'Store what was sent, as UTF-8. Refuse what is too long, or say that it was cut.',
});
