import { groupBy } from '../../../base/lists.js';
import { formatNumber, plural } from '../../../base/text.js';
import { isKeyRole } from '../../../mcp/effects/roles.js';
import { isListTool } from '../../../mcp/effects/verbs.js';
import { readReply } from '../../../mcp/protocol/reply.js';
import type { Tool } from '../../../mcp/protocol/tool.js';
import type { Call } from '../../evidence/types.js';
import type { AppResult } from '../../infer/apps/types.js';
import { inputsFor } from '../../infer/model/inputs.js';
import { toolsOfRun } from '../../infer/model/server.js';
import { valueIn } from '../../infer/model/values.js';
import { isBuiltToFail } from '../../infer/replies/outcome.js';
import { isPlainText, recordsIn } from '../../infer/replies/records.js';
import { replyTokens } from '../../infer/replies/tokens.js';
import { isRefuted } from '../core/app-rule.js';
import { whatWasSent } from '../core/call-wording.js';
import { LIMITS } from '../core/limits.js';
import { defineRule, eachFailure, type Hit, type RuleContext } from '../core/rule.js';

/** The size of one record, or of a page that we asked to be large, is not the server's choice. */
const sizeIsServersChoice = ({ purpose, inputs }: Call): boolean =>
  purpose === 'default' ||
  ((purpose === 'typical' || purpose === 'with-optional') && !inputs.some(({ role }) => isKeyRole(role)));

/** The fix for a tool that has some means of paging already, or that returns no list. */
function fittingFix(call: Call, tool: Tool): string | null {
  const [[limit], [cursor]] = [inputsFor(tool, 'limit'), inputsFor(tool, 'cursor')];
  if (inputsFor(tool, 'statement').length > 0)
    return 'Cap the rows that a statement can return, and say so when there were more.';
  if (limit && valueIn(call.arguments, limit.slot) !== undefined)
    return `Lower the maximum of ${limit.slot.name}, or leave bulky fields out of each record.`;
  if (limit) return `Lower the default of ${limit.slot.name}, or leave bulky fields out of each record.`;
  if (cursor) return `Make each page smaller. The rest can be had with ${cursor.slot.name}.`;
  const isList = recordsIn(call).sure && (isListTool(tool) || !isPlainText(call));
  return isList
    ? null
    : 'Return the start of it by default, say that there is more, and take an input that asks for a part.';
}

function sizeHit(call: Call, context: RuleContext): Hit[] {
  const { budgets } = context;
  const size = replyTokens(call);
  const cap = LIMITS.resultTokens;
  const evidence = plural(size, 'token');
  const tool = size > budgets.responseTokens && toolsOfRun(context.evidence).find(({ name }) => name === call.tool);
  const fix = tool && fittingFix(call, tool);
  const hit = { tool: call.tool, calls: [call], size, evidence, ...(fix && { fix, fitsTool: true as const }) };
  const returns = `returns ${evidence} for ${whatWasSent(call)}`;
  const gotThrough = ({ results }: AppResult): boolean =>
    results.some((result) => result.arguments === call.arguments && result.fate !== 'refused');
  if (size > Math.max(cap.value, budgets.responseTokens) && !isRefuted(context, cap.clients, gotThrough)) {
    const severity = call.purpose === 'default' ? 'error' : 'warning';
    return [
      { ...hit, severity, message: `${returns}, and ${cap.clients} refuses more than ${formatNumber(cap.value)}.` },
    ];
  }
  if (size <= budgets.responseTokens || !sizeIsServersChoice(call)) return [];
  return [{ ...hit, clients: [], message: `${returns}, and the budget is ${formatNumber(budgets.responseTokens)}.` }];
}

const pastOurLimit = eachFailure('result-too-large', ({ reading }) => ({
  severity: 'error',
  size: Infinity,
  message: `answers with ${reading.text}.`,
  evidence: reading.text,
}));

export const resultTooLarge = defineRule({
  id: 'result-too-large',
  severity: 'warning',
  needs: 'calls',
  part: 'cost',
  summary:
    "A result passes the `responseTokens` budget, or an app's cap, which for the default call is an error. A call " +
    'that names a record or asks for a large page gets a warning only past that cap.',
  fix: 'Return a small page by default, with a limit, a cursor and the total. Leave bulky fields to a tool that gets one record.',
  clients: LIMITS.resultTokens.clients,
  check(context) {
    const { calls, marker } = context.evidence;
    // The probes' own long records must not count against the server.
    const holdsOurs = (call: Call): boolean =>
      call.purpose === 'probe' && marker !== null && readReply(call.reply).text.includes(marker);
    const valid = (calls ?? []).filter(
      (call) => !isBuiltToFail(call) && readReply(call.reply).status === 'ok' && !holdsOurs(call),
    );
    const hits = valid.flatMap((call) => sizeHit(call, context));
    // One place for each tool, so that a baseline does not depend on which records were drawn.
    const worst = [...groupBy(hits, ({ tool }) => tool).values()].map((group) =>
      group.reduce((a, b) => (a.calls?.[0]?.purpose === 'default' || (a.size ?? 0) >= (b.size ?? 0) ? a : b)),
    );
    return [...pastOurLimit(context), ...worst];
  },
});
