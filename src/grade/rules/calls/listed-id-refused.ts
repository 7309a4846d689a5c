import { quote } from '../../../base/text.js';
import { defineRule, eachFailure } from '../core/rule.js';

export const listedIdRefused = defineRule({
  id: 'listed-id-refused',
  severity: 'error',
  needs: 'calls',
  part: 'calls',
  summary: 'A tool that reads one kind of record refused every ID that another tool had just listed for that kind.',
  fix: 'Accept IDs exactly as the listing tool returns them.',
  check: eachFailure('listed-id-refused', ({ call, reading }, path) => ({
    path,
    message: `refuses a real ${path}, which ${call.inputs.find((input) => input.path === path)?.from} had just returned.`,
    evidence: quote(reading.text),
  })),
});
