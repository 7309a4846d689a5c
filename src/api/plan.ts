import { unique, uniqueBy } from '../base/lists.js';
import { toolsOf } from '../evidence/tool.js';
import { classify, readsFeed } from '../evidence/tool-class.js';
import type { CallPurpose } from '../evidence/types.js';
import { draftArguments } from '../gather/arguments.js';
import { type CallOptions, type CallPlan, planCalls } from '../gather/calls.js';
import { type ConnectOptions, DEFAULT_TIMEOUT_SECONDS, gather } from '../gather/gather.js';
import type { ChosenTool } from '../gather/selection.js';
import { edgeCases, invalidCases } from '../gather/variations.js';
import type { Target } from '../mcp/target.js';
import type { Plan } from '../score/types.js';
import { toTarget } from './assess.js';

/** Lists a server's tools and says which of them `test` would call, and why. It calls none. */
export async function plan(target: Target | string, options: ConnectOptions & CallOptions = {}): Promise<Plan> {
  const tools = toolsOf((await gather(toTarget(target), options)).listing);
  const planned = planCalls(tools, options, options.timeout ?? DEFAULT_TIMEOUT_SECONDS);
  return {
    format: 1,
    tools: uniqueBy(tools, ({ name }) => name).map((tool) => {
      const chosen = planned.chosen.find((one) => one.tool === tool);
      const skipped = planned.skipped.find((one) => one.tool === tool.name);
      const paired =
        planned.probing?.pairings.some(({ create, read, changers, remove }) =>
          [create, read, remove, ...changers].includes(tool),
        ) ?? false;
      const probed = paired || (planned.probing !== null && chosen?.writes === false);
      return {
        name: tool.name,
        class: classify(tool).kind,
        called: chosen !== undefined || paired,
        reason: chosen?.reason ?? (paired ? 'the config pairs it' : (skipped?.reason ?? '')),
        flag: paired ? null : (skipped?.flag ?? null),
        purposes: [...(chosen ? purposesOf(chosen, planned) : []), ...(probed ? ['probe' as const] : [])],
      };
    }),
  };
}

function purposesOf(chosen: ChosenTool, { sources, writer }: CallPlan): CallPurpose[] {
  const { tool, writes } = chosen;
  if (writes) return ['typical', ...writer.invalidCases(chosen).map(({ purpose }) => purpose)];
  const base = draftArguments(tool, sources);
  const variations = [...edgeCases(tool, base), ...invalidCases(tool, base, false)].map(({ purpose }) => purpose);
  const typical: CallPurpose[] = base.inputs.length > 0 ? ['typical'] : [];
  return unique<CallPurpose>(['default', ...typical, ...variations, ...(readsFeed(tool) ? ['feed' as const] : [])]);
}
