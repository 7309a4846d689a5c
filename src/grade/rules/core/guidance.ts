import { textOf } from '../../../base/json.js';
import { type Guidance, guidanceOf } from '../../infer/replies/error-guidance.js';
import type { JudgedCall } from '../../infer/verdicts/index.js';

/** What the refusal of a slip tells the agent to do. `null` for any other call. */
export function guidanceForSlip({ call, tool, reading, invalid, verdict }: JudgedCall): Guidance | null {
  if (!invalid || reading.status !== 'refused' || verdict.outcome !== 'pass') return null;
  const guidance = guidanceOf(
    reading.text,
    call.purpose === 'unknown-tool' ? [call.tool, 'tool'] : tool.fields.map(({ name }) => name),
  );
  if (call.purpose !== 'unknown-id') return guidance;
  // Which record was meant can be a real question for the user, and any words will do for "there is none".
  return guidance === 'ask-user' || reading.text.includes(textOf(call.arguments[call.varied ?? '']))
    ? 'fix-arguments'
    : guidance;
}
