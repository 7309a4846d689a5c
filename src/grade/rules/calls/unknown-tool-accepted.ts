import { quote } from '../../../base/text.js';
import { defineRule, eachFailure } from '../core/rule.js';

export const unknownToolAccepted = defineRule({
  id: 'unknown-tool-accepted',
  severity: 'error',
  needs: 'calls',
  part: 'calls',
  summary: 'A call to a tool that does not exist was answered as a success.',
  fix: 'Answer an unknown name with the JSON-RPC error -32602.',
  check: eachFailure('unknown-tool-accepted', ({ reading }) => ({
    message: 'reports success.',
    evidence: `it answered ${quote(reading.text, 100)}`,
  })),
});
