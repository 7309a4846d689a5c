import { defineRule, liveServer } from '../core/rule.js';

export const messageMalformed = defineRule({
  id: 'message-malformed',
  severity: 'error',
  needs: 'protocol',
  part: 'definitions',
  summary:
    'A reply is not a well-formed JSON-RPC response. Clients that validate it drop it, and wait until they time out.',
  fix: 'Send exactly jsonrpc, the id as it came, and either a result object or an error with a whole-number code and a message.',
  clients: ['apps built on the official SDKs'],
  check: liveServer(({ malformed }) =>
    malformed.map(({ method, fault }) => ({
      path: method,
      message: `A reply to ${method} ${fault}.`,
      evidence: `${method}: ${fault}`,
    })),
  ),
});
