import { defineRule, liveServer } from '../core/rule.js';

export const messageMalformed = defineRule({
  id: 'message-malformed',
  severity: 'error',
  needs: 'protocol',
  part: 'definitions',
  summary:
    "A reply is not a well-formed JSON-RPC response, or its result does not fit the official client's schema for that revision. Clients drop it or fail on it.",
  fix: 'Send exactly jsonrpc, the id as it came, and either a result object or an error with a whole-number code and a message.',
  clients: ['apps built on the official SDKs'],
  check: liveServer(({ malformed }) =>
    malformed.map(({ method, fault, fix }) => ({
      path: method,
      message: `A reply to ${method} ${fault}.`,
      evidence: `${method}: ${fault}`,
      ...(fix && { fix }),
    })),
  ),
});
