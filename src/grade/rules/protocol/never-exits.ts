import { defineRule, liveServer } from '../core/rule.js';

export const neverExits = defineRule({
  id: 'never-exits',
  severity: 'warning',
  needs: 'protocol',
  part: 'definitions',
  summary:
    'The process was still running ten seconds after its stdin closed, or three times its start-up on a slower machine. ' +
    'Copies of it pile up as apps come and go.',
  fix: 'Exit when stdin ends, and stop timers and child processes first.',
  check: liveServer(({ exitedOnClose }) =>
    exitedOnClose === false
      ? {
          path: 'stdin',
          message: 'The server keeps running after its client has gone.',
          evidence: 'it had to be ended with a signal',
        }
      : null,
  ),
});
