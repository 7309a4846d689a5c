import { groupBy, memoize } from '../../../base/lists.js';
import { type ReplyContent, readReply } from '../../../mcp/protocol/reply.js';
import { type Tool, toolOf } from '../../../mcp/protocol/tool.js';
import type { Call, Evidence } from '../../evidence/types.js';
import { toolsOfRun } from '../model/server.js';
import { isInternalByCode } from '../replies/error-kind.js';
import { isBuiltToFail, succeeded } from '../replies/outcome.js';
import { judgeInvalid } from './invalid.js';
import { judgeRefused } from './refused.js';
import { type CallCase, fail, flagsFor, madeUpAddresses, open, PASS, type Verdict } from './types.js';

export interface JudgedCall {
  call: Call;
  tool: Tool;
  reading: ReplyContent;
  /** Whether the call was built to be refused. */
  invalid: boolean;
  verdict: Verdict;
}

/** Every call with its verdict. A verdict can rest on other calls. */
export const judgeCalls: (evidence: Evidence) => JudgedCall[] = memoize((evidence: Evidence) => {
  const tools = groupBy(toolsOfRun(evidence), (tool) => tool.name);
  // A probe judges its own calls, and a control is only compared with, unless the server broke down on one.
  const calls = (evidence.calls ?? []).filter(
    ({ purpose, reply }) =>
      !['probe', 'control', 'null-input', 'test', 'test-other'].includes(purpose) ||
      readReply(reply).status === 'broken',
  );
  const lasting = calls.filter(({ reproduced }) => reproduced !== false);
  const byTool = groupBy(lasting, (call) => call.tool);
  const unknownTool = lasting.find(({ purpose }) => purpose === 'unknown-tool');
  const server = {
    unknownTool,
    blursCodes: unknownTool !== undefined && isInternalByCode(unknownTool),
    toolNames: [...tools.keys()],
  };
  return calls.map((call) => {
    const tool = tools.get(call.tool)?.[0] ?? toolOf({ name: call.tool });
    const reading = readReply(call.reply);
    const siblings: Call[] = byTool.get(call.tool) ?? [];
    const blursCodes = server.blursCodes || siblings.some((other) => !other.valid && isInternalByCode(other));
    const verdict = verdictOf({ ...server, blursCodes, call, tool, reading, siblings });
    return { call, tool, reading, invalid: isBuiltToFail(call), verdict };
  });
});

function verdictOf(it: CallCase): Verdict {
  const { call, reading } = it;
  if (call.reproduced === false) return open(`its failure was not seen to last: ${reading.text.slice(0, 100)}`);
  if (reading.status === 'broken') return judgeBroken(it);
  if (isBuiltToFail(call)) return judgeInvalid(it);
  return succeeded(call) ? PASS : judgeRefused(it);
}

function judgeBroken({ call, tool }: CallCase): Verdict {
  const { reply } = call;
  switch (reply.kind) {
    case 'timeout': {
      if (reply.progressing)
        return open('it is slow, and was still at work', `--timeout ${Math.ceil(reply.seconds * 10)}`);
      const addresses = madeUpAddresses(call);
      return addresses.length > 0
        ? open('it may be waiting on a made-up address', flagsFor(tool, addresses))
        : fail('call-timeout');
    }
    case 'closed':
      return fail(isBuiltToFail(call) ? 'crash-on-bad-input' : 'crash-on-valid-input');
    case 'oversized':
      return fail(reply.flood ? 'message-flood' : 'result-too-large');
    default:
      return fail('reply-malformed');
  }
}
