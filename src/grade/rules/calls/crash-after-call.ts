import { lastWords } from '../core/call-wording.js';
import { defineRule, liveServer } from '../core/rule.js';

export const crashAfterCall = defineRule({
  id: 'crash-after-call',
  severity: 'error',
  needs: 'calls',
  part: 'definitions',
  summary:
    'The server died or stopped answering after it had replied to a call. The tool that came next is not blamed.',
  fix: 'Look for work that goes on after a reply, such as a promise that nobody awaits or a timer that throws.',
  check: liveServer(({ breakdowns }) =>
    breakdowns.map(({ after, reply }) => ({
      message: `The server ${reply.kind === 'closed' ? 'died' : 'stopped answering'} some time after a call to ${after}.`,
      evidence: lastWords(reply),
    })),
  ),
});
