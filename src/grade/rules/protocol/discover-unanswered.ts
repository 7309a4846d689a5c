import { defineRule, liveServer } from '../core/rule.js';

export const discoverUnanswered = defineRule({
  id: 'discover-unanswered',
  severity: 'warning',
  needs: 'protocol',
  part: 'definitions',
  summary:
    'The server ignored `server/discover`, or exited on it. Apps open with that request. An error in reply is fine.',
  fix: 'Answer every unknown method with the JSON-RPC error -32601, also before initialize.',
  clients: ['Claude Code', 'Codex'],
  check: liveServer(({ discover }) => {
    const path = 'server/discover';
    if (discover === 'exited')
      return {
        path,
        message: `The server ends when a client opens with ${path}.`,
        evidence: 'it started only when initialize came first',
      };
    if (discover !== 'silent') return null;
    return {
      path,
      message: `The server never answers ${path}, so apps wait seconds at each start.`,
      evidence: 'it answered the initialize that was sent later',
    };
  }),
});
