import { survivedRepeat } from '../../evidence/verdict.js';
import { lastWords } from '../call-wording.js';
import { type Rule, wholeServer } from '../rule.js';

export const crashAfterCall: Rule = {
  id: 'crash-after-call',
  severity: 'error',
  summary:
    'The server died during a call that a fresh process then answered. Something earlier set the crash up, so no tool is blamed.',
  fix: 'Look for work that goes on after a reply, such as a promise that nobody awaits or a timer that throws.',
  check: wholeServer(({ evidence }) => {
    const calls = evidence.calls ?? [];
    return calls.flatMap((call, index) =>
      call.reply.kind === 'closed' && survivedRepeat(call, calls)
        ? { message: `The server died some time after a call to ${calls[index - 1]?.tool}.`, evidence: lastWords(call) }
        : [],
    );
  }),
};
