import { uniqueBy } from '../../../base/lists.js';
import type { Tool } from '../../../mcp/protocol/tool.js';
import { inputsOf, wantsFolder } from '../../infer/model/inputs.js';
import { succeeded } from '../../infer/replies/outcome.js';
import type { JudgedCall } from '../../infer/verdicts/index.js';
import { eachCall, type Rule, type RuleContext, type ToolHit } from './rule.js';

/** What such a tool returns is somebody's file, and may hold any text. */
export const opensFiles = (tool: Tool): boolean =>
  inputsOf(tool).some(({ role, slot }) => role === 'path' && !wantsFolder(slot, tool));

/** A check of the calls that fit their schema and were answered as a success. It keeps one hit for each tool. */
export function eachAnswer(check: (judged: JudgedCall, context: RuleContext) => ToolHit | null): Rule['check'] {
  const hits = eachCall((judged, context) =>
    judged.call.valid && succeeded(judged.call) ? check(judged, context) : null,
  );
  return (context) => uniqueBy(hits(context), ({ tool }) => tool);
}
