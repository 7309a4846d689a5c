import { quote } from '../../../base/text.js';
import { eachFailure, type Rule } from '../core/rule.js';

export const unknownToolAccepted: Rule = {
  id: 'unknown-tool-accepted',
  severity: 'error',
  summary: 'A call to a tool that does not exist was answered as a success.',
  fix: 'Answer an unknown name with the JSON-RPC error -32602.',
  check: eachFailure('unknown-tool-accepted', ({ reading }) => ({
    message: 'reports success.',
    evidence: `it answered ${quote(reading.text, 100)}`,
  })),
};
