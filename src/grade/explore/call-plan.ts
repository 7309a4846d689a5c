import { UsageError } from '../../base/errors.js';
import { type JsonObject, ownValue, textOf } from '../../base/json.js';
import { unique } from '../../base/lists.js';
import { fit } from '../../base/schema/fit.js';
import { topName } from '../../mcp/effects/roles.js';
import { classify, makesRecords } from '../../mcp/effects/tool-class.js';
import { inputNamesOf, requireInputs, requireTools } from '../../mcp/protocol/require.js';
import { type Tool, toolsOf } from '../../mcp/protocol/tool.js';
import type { Listing } from '../../mcp/protocol/types.js';
import type { ToolSettings } from '../evidence/model.js';
import type { Call, RecordedOptions } from '../evidence/types.js';
import { inputsFor } from '../infer/model/inputs.js';
import { withSettings } from '../infer/model/server.js';
import { draftRead } from './arguments/read-draft.js';
import type { Limits } from './calls/deadline.js';
import { Ledger } from './calls/ledger.js';
import { type ChosenTool, type Permissions, type Skipped, selectTools, type ToolSelection } from './calls/selection.js';
import { WriteCalls } from './calls/write-calls.js';
import { checkProbeSettings, pairTools } from './probes/core/pairing.js';
import type { ProbeSettings } from './probes/core/settings.js';
import type { ProbePlan } from './run-probes.js';
import type { SuiteOptions } from './tests/test-run.js';
import { type Knowledge, knowledgeOf } from './values/knowledge.js';

const DECLARE_RISKY = 'Declare it under probes.pairs in the config and use --allow-writes';

export interface CallOptions extends Permissions, Limits, SuiteOptions {
  /** Tools that only read, whatever their definitions say. */
  reads?: string[];
  /** By the name of a tool, corrections to what would be inferred about it. */
  tools?: Record<string, ToolSettings>;
  /** How many reads may be in flight at once. 4 by default. */
  concurrency?: number;
  /** Values by `name`, by `tool.name`, or as `{ tool: { name: value } }`. */
  args?: JsonObject;
  /** @internal How the command line gave `args`. A printed command names the file, and keeps its values out of reports. */
  typed?: Pick<RecordedOptions, 'args' | 'argsFile'>;
  /** Decides generated values that no rule fixes, such as UUIDs and strings that match a pattern. */
  seed?: number;
  /** Also check that tools do what they report. Probes that write need `allowWrites`. */
  probes?: boolean | ProbeSettings;
}

export interface CallPlan extends ToolSelection {
  tools: Tool[];
  options: CallOptions;
  settings: Record<string, ToolSettings>;
  knowledge: Knowledge;
  writer: WriteCalls;
  /** `null` when probes were not asked for. */
  probing: ProbePlan | null;
}

function planProbes(
  tools: Tool[],
  { chosen, skipped }: ToolSelection,
  byConditions: Tool[],
  options: CallOptions,
): CallPlan['probing'] {
  if (!options.probes) return null;
  const settings = options.probes === true ? {} : options.probes;
  checkProbeSettings(settings, tools);
  const writers = chosen.filter(({ writes }) => writes).map(({ tool }) => tool);
  const skips = [...(options.skip ?? []), ...(options.skipIfListed ?? [])];
  const pairings = options.allowWrites ? pairTools([...writers, ...byConditions], tools, settings, skips) : [];
  const stepFor = (tool: Tool): string | null => {
    if (skips.includes(tool.name)) return null;
    // --allow grants one call, and probes make dozens.
    if (classify(tool).kind === 'risky') return DECLARE_RISKY;
    if (!options.allowWrites) return 'Add --allow-writes';
    const { needsValues, flag } = skipped.find((one) => one.tool === tool.name) ?? {};
    return needsValues ? `Add ${flag}` : null;
  };
  const unprobed = tools.filter((tool) => makesRecords(tool) && !pairings.some(({ create }) => create === tool));
  const heldBack = unprobed.flatMap((tool) => [stepFor(tool)].flatMap((step) => (step ? { tool, step } : [])));
  return { settings, allowsWrites: options.allowWrites ?? false, pairings, heldBack };
}

/** What the user says of the tools, checked against the listing. */
function settingsOf(listed: Tool[], { tools = {}, reads = [] }: CallOptions): Record<string, ToolSettings> {
  requireTools('--reads', reads, listed);
  requireTools('"tools" in the config', Object.keys(tools), listed);
  for (const [name, { inputs = {} }] of Object.entries(tools))
    requireInputs('"tools" in the config', name, Object.keys(inputs), inputNamesOf(name, listed));
  return { ...tools, ...Object.fromEntries(reads.map((name) => [name, { ...ownValue(tools, name), effect: 'read' }])) };
}

/** Decides which tools to call, without calling any. */
export function planCalls(listing: Listing, options: CallOptions, timeoutSeconds: number): CallPlan {
  const settings = settingsOf(toolsOf(listing), options);
  const tools = withSettings(toolsOf(listing), settings);
  const knowledge = knowledgeOf(tools, options, `${textOf(listing.serverInfo)} ${listing.instructions}`);
  const pairs = (typeof options.probes === 'object' && options.probes.pairs) || [];
  const writer = new WriteCalls(knowledge, new Ledger(new Map(pairs.map(({ create, key }) => [create, key]))), tools);
  const { chosen, skipped } = selectTools(tools, options, knowledge);
  const objections = chosen.flatMap(
    (one) => waitsTooLong(one, knowledge, timeoutSeconds) ?? (one.writes ? writer.objection(one) : null) ?? [],
  );
  const selection = {
    chosen: chosen.filter(({ tool }) => !objections.some((objection) => objection.tool === tool.name)),
    skipped: [...skipped, ...objections],
  };
  // No marked value keeps these to our rows. Conditions do, once a probe has seen a read take them.
  const byConditions = chosen
    .filter((one) => one.writes && !selection.chosen.includes(one))
    .map(({ tool }) => tool)
    .filter((tool) => !makesRecords(tool) && inputsFor(tool, 'filter').some(({ slot }) => slot.type === 'object'));
  return {
    ...selection,
    tools,
    options,
    settings,
    knowledge,
    writer,
    probing: planProbes(tools, selection, byConditions, options),
  };
}

function waitsTooLong({ tool }: ChosenTool, knowledge: Knowledge, timeoutSeconds: number): Skipped | null {
  const draft = draftRead(tool, knowledge);
  checkGivenValues(tool, draft.arguments, draft.inputs);
  const seconds = draft.waitMs / 1000;
  if (seconds < timeoutSeconds) return null;
  return {
    tool: tool.name,
    reason: `its shortest wait is ${seconds} s`,
    flag: `--timeout ${Math.ceil(seconds) + 10}`,
    held: false,
  };
}

function checkGivenValues(tool: Tool, args: JsonObject, inputs: Call['inputs']): void {
  const given = inputs.filter(({ origin }) => origin === 'given').map(({ path }) => topName(path, tool));
  for (const { name, schema } of tool.fields.filter((field) => given.includes(field.name))) {
    const result = fit(typeof schema === 'object' ? (schema as JsonObject) : {}, args[name] ?? null, {
      root: tool.inputSchema,
      formats: true,
    });
    if (result.verdict !== 'misfit') continue;
    throw new UsageError(
      `The value for ${tool.name}.${name} does not fit its schema. ${result.reason}`,
      'Give one that does. To send it anyway, use mcp-assay call.',
    );
  }
}

/** What a command needs in order to do the same again, and no more. */
export function runOptionsOf({ tools, options, knowledge }: CallPlan, timeout: number | undefined): RecordedOptions {
  const isListed = (name: string): boolean => tools.some((tool) => tool.name === name);
  return {
    ...(options.typed ?? { args: knowledge.given.flat() }),
    allowWrites: options.allowWrites ?? false,
    allow: unique(options.allow ?? []),
    skip: unique([...(options.skip ?? []), ...(options.skipIfListed ?? []).filter(isListed)]),
    probes: Boolean(options.probes),
    seed: options.seed ?? null,
    timeout: timeout ?? null,
    ...(options.tests?.length && { tests: options.tests }),
    ...(options.reads?.length && { reads: unique(options.reads) }),
    ...(options.concurrency !== undefined && { concurrency: options.concurrency }),
  };
}
