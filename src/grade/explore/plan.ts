import type { JsonObject } from '../../base/json.js';
import { unique, uniqueBy } from '../../base/lists.js';
import { type ConnectOptions, DEFAULT_TIMEOUT_SECONDS } from '../../mcp/client/connect.js';
import type { ToolClass } from '../../mcp/effects/tool-class.js';
import { classify, readsFeed } from '../../mcp/effects/tool-class.js';
import type { Tool } from '../../mcp/protocol/tool.js';
import type { Target } from '../../mcp/target/target.js';
import { toTarget } from '../../mcp/target/target.js';
import { addArguments, secretsOf } from '../../mcp/target/target-secrets.js';
import type { ToolModel } from '../evidence/model.js';
import type { CallPurpose } from '../evidence/types.js';
import { modelOf } from '../infer/model/server.js';
import { draftRead } from './arguments/read-draft.js';
import { controlCase, edgeCases, invalidCases } from './arguments/variations.js';
import { type CallOptions, type CallPlan, planCalls } from './call-plan.js';
import type { ChosenTool } from './calls/selection.js';
import { gather } from './gather.js';
import { servedNamesOf } from './overridden.js';
import { TestRun } from './tests/test-run.js';

/** Lists a server's tools and says which of them `test` would call, and why. It calls none. */
export async function plan(target: Target | string, options: ConnectOptions & CallOptions = {}): Promise<Plan> {
  const { listing, overrides } = await gather(toTarget(target), options);
  const { overrides: edits } = toTarget(target);
  const names = overrides && edits && servedNamesOf(overrides, edits);
  const secrets = secretsOf(toTarget(target));
  addArguments(secrets, options.args ?? {});
  const planned = planCalls(listing, names?.options(options) ?? options, options.timeout ?? DEFAULT_TIMEOUT_SECONDS);
  const { tools } = planned;
  const testRun = await TestRun.load(options, secrets);
  if (names) testRun.follow(names);
  const tests = await testRun.planned(tools, listing);
  return {
    format: 1,
    tools: uniqueBy(tools, ({ name }) => name).map((tool) => {
      const chosen = planned.chosen.find((one) => one.tool === tool);
      const skipped = planned.skipped.find((one) => one.tool === tool.name);
      const paired =
        planned.probing?.pairings.some(({ create, read, changers, movers, remove }) =>
          [create, read, remove, ...changers, ...movers].includes(tool),
        ) ?? false;
      const probed = paired || (planned.probing !== null && chosen?.writes === false);
      return {
        name: tool.name,
        class: classify(tool).kind,
        called: chosen !== undefined || paired,
        reason: chosen?.reason ?? (paired ? 'the config pairs it' : (skipped?.reason ?? '')),
        flag: paired ? null : (skipped?.flag ?? null),
        purposes: [...(chosen ? purposesOf(chosen, planned) : []), ...(probed ? ['probe' as const] : [])],
        calls: secrets.maskAll(writesOf(tool, chosen, paired, planned)),
      };
    }),
    model: modelOf(tools),
    ...(tests.length > 0 && { tests }),
  };
}

/** The arguments that a tool which is not a read would get. Those of a probe stand for all of its calls. */
function writesOf(
  tool: Tool,
  chosen: ChosenTool | undefined,
  paired: boolean,
  { writer }: CallPlan,
): PlannedTool['calls'] {
  if (chosen ? !chosen.writes : !paired) return [];
  const one = chosen ?? { tool, writes: true, named: true, reason: '' };
  const first = { purpose: chosen ? ('typical' as const) : ('probe' as const), draft: writer.draft(one) };
  const calls = first.draft.valid ? [first, ...(chosen ? writer.invalidCases(chosen) : [])] : [];
  return calls.map(({ purpose, draft }) => ({ purpose, arguments: draft.arguments }));
}

function purposesOf(chosen: ChosenTool, { knowledge, writer }: CallPlan): CallPurpose[] {
  const { tool, writes } = chosen;
  if (writes) return ['typical', ...writer.invalidCases(chosen).map(({ purpose }) => purpose)];
  const base = draftRead(tool, knowledge);
  const variations = [...edgeCases(tool, base), ...controlCase(tool, base), ...invalidCases(tool, base, false)].map(
    ({ purpose }) => purpose,
  );
  const typical: CallPurpose[] = base.inputs.length > 0 ? ['typical'] : [];
  const bare: CallPurpose[] = classify(tool).kind === 'read' ? ['default'] : [];
  return unique<CallPurpose>([...bare, ...typical, ...variations, ...(readsFeed(tool) ? ['feed' as const] : [])]);
}

/** The calls that `test` would make. */
export interface Plan {
  format: 1;
  tools: PlannedTool[];
  /** What is inferred about each tool. The config's `tools` corrects it. */
  model?: ToolModel[];
  /** The user's own steps, by test. Each is the name of a tool, or a command. */
  tests?: { name: string; steps: string[]; skipped: string | null }[];
}

export interface PlannedTool {
  name: string;
  class: ToolClass['kind'];
  called: boolean;
  reason: string;
  /** The flag that would have it called. */
  flag: string | null;
  purposes: CallPurpose[];
  /** For a tool that is not a read, what it would be sent. Marks, and the IDs of the run's own records, will differ. */
  calls: { purpose: CallPurpose; arguments: JsonObject }[];
}
