import { quote } from '../../../base/text.js';
import { isKeyRole } from '../../../mcp/effects/roles.js';
import { readsFeed } from '../../../mcp/effects/tool-class.js';
import { stackTraceAt } from '../../infer/replies/error-words.js';
import { failureInBody } from '../../infer/replies/quiet-failure.js';
import { whatWasSent } from '../core/call-wording.js';
import { defineRule, eachCall } from '../core/rule.js';

export const stackTraceInResult = defineRule({
  id: 'stack-trace-in-result',
  severity: 'warning',
  needs: 'calls',
  part: 'calls',
  summary:
    "A reply holds the server's own stack trace. A trace inside a file, a log or a record that the tool was asked for is fine.",
  fix: 'Log the trace to stderr, and return one sentence that says what went wrong.',
  check: eachCall(({ call, tool, reading, invalid }) => {
    const at = stackTraceAt(reading.text);
    if (at === -1) return null;
    const mayBeContent =
      readsFeed(tool) ||
      /error|trace|exception|crash|issue/i.test(tool.name) ||
      call.inputs.some(({ role }) => isKeyRole(role));
    const isFailure = failureInBody(reading) !== null || reading.text.startsWith('Traceback');
    if (reading.status !== 'refused' && !(isFailure && (invalid || !mayBeContent))) return null;
    return {
      message: `answers ${whatWasSent(call)} with a stack trace.`,
      evidence: quote(reading.text.slice(Math.max(0, at - 60))),
    };
  }),
});
