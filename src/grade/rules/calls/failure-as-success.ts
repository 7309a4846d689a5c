import { quote } from '../../../base/text.js';
import { isKeyRole } from '../../../mcp/effects/roles.js';
import { readReply } from '../../../mcp/protocol/reply.js';
import { saysNotFound } from '../../infer/replies/error-words.js';
import { failureInBody } from '../../infer/replies/quiet-failure.js';
import type { JudgedCall } from '../../infer/verdicts/index.js';
import { reportsFaults } from '../../infer/verdicts/invalid.js';
import { whatWasSent } from '../core/call-wording.js';
import { defineRule, eachCall, type Hit, type RuleContext } from '../core/rule.js';

/** The cause may be the network or a value of ours, and is then no fault. Leaving `isError` off still is. */
const tellsOfQuietFailure = ({ call, tool, reading, invalid, verdict }: JudgedCall): boolean =>
  !invalid &&
  verdict.outcome === 'inconclusive' &&
  call.reproduced !== false &&
  failureInBody(reading) !== null &&
  !reportsFaults(tool);

export const failureAsSuccess = defineRule({
  id: 'failure-as-success',
  severity: 'error',
  needs: 'calls',
  part: 'calls',
  summary:
    'A call failed by its own text, for whatever cause, but without `isError`. Agents carry on as if it had worked. ' +
    'For a batch whose only item failed, it is a warning.',
  fix: 'Set isError: true on every result that reports a failure.',
  check: (context) => [...inJudgedCalls(context), ...inControls(context)],
});

/** A call with nonsense has no verdict, and its reply may tell of a failure all the same. */
function inControls({ evidence }: RuleContext): Hit[] {
  return (evidence.calls ?? []).flatMap((call) => {
    const reading = readReply(call.reply);
    if (call.purpose !== 'control' || failureInBody(reading) === null || reportsFaults({ name: call.tool })) return [];
    const message = `answers ${whatWasSent(call)} with a failure, but does not set isError.`;
    return { tool: call.tool, calls: [call], path: call.varied ?? undefined, message, evidence: quote(reading.text) };
  });
}

const inJudgedCalls = eachCall((judged) => {
  const { call, reading, verdict } = judged;
  const quiet = tellsOfQuietFailure(judged);
  if (!quiet && (verdict.outcome !== 'fail' || verdict.fault !== 'failure-as-success')) return null;
  const missed = quiet && saysNotFound(reading.text) && call.inputs.some(({ role }) => isKeyRole(role));
  const hit = { path: call.varied ?? undefined, evidence: quote(reading.text || JSON.stringify(reading.structured)) };
  const keys = quiet ? call.inputs.filter(({ role }) => isKeyRole(role)).map(({ path }) => path) : [];
  const isUnknownList = call.purpose === 'unknown-id' && Array.isArray(call.arguments[call.varied ?? '']);
  const batch = isUnknownList
    ? call.varied
    : keys.length > 0 && keys.every((path) => path.includes('[]')) && keys[0]?.split('[]')[0];
  if (batch)
    return {
      ...hit,
      severity: 'warning',
      message: `reports success when every item of ${batch} has failed.`,
      fix: 'Set isError: true when no item succeeded.',
    };
  const sent = missed ? 'a call for a record that it cannot find' : whatWasSent(call);
  return { ...hit, message: `answers ${sent} with a failure, but does not set isError.` };
});
