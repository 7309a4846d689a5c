import { UsageError } from '../../base/errors.js';
import type { JsonObject } from '../../base/json.js';
import { unique } from '../../base/lists.js';
import { fit } from '../../base/schema/fit.js';
import { topName } from '../../mcp/effects/roles.js';
import { classify, makesRecords } from '../../mcp/effects/tool-class.js';
import { subjectOf } from '../../mcp/effects/verbs.js';
import type { Tool } from '../../mcp/protocol/tool.js';
import type { Call, RecordedOptions } from '../evidence/types.js';
import { draftArguments, type Sources } from './arguments/draft.js';
import { GivenValues } from './arguments/given.js';
import { type ChosenTool, type Permissions, type Skipped, selectTools, type ToolSelection } from './calls/selection.js';
import { WriteCalls } from './calls/write-calls.js';
import { checkProbeSettings, type Pairing, pairTools } from './probes/core/pairing.js';
import type { ProbeSettings } from './probes/core/settings.js';
import type { HeldBack } from './run-probes.js';

const DECLARE_RISKY = 'Declare it under probes.pairs in the config and use --allow-writes';

export interface CallOptions extends Permissions {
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
  sources: Sources;
  writer: WriteCalls;
  /** `null` when probes were not asked for. */
  probing: { settings: ProbeSettings; pairings: Pairing[]; heldBack: HeldBack[] } | null;
}

function planProbes(tools: Tool[], { chosen, skipped }: ToolSelection, options: CallOptions): CallPlan['probing'] {
  if (!options.probes) return null;
  const settings = options.probes === true ? {} : options.probes;
  checkProbeSettings(settings, tools);
  const writers = chosen.filter(({ writes }) => writes).map(({ tool }) => tool);
  const skips = [...(options.skip ?? []), ...(options.skipIfListed ?? [])];
  const pairings = options.allowWrites ? pairTools(writers, tools, settings, skips) : [];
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
  return { settings, pairings, heldBack };
}

export function sourcesFor(tools: Tool[], { args = {}, seed = 1 }: CallOptions = {}): Sources {
  return { given: new GivenValues(args, tools), facts: [], subjects: new Set(tools.map(subjectOf)), seed };
}

/** Decides which tools to call, without calling any. */
export function planCalls(tools: Tool[], options: CallOptions, timeoutSeconds: number): CallPlan {
  const sources = sourcesFor(tools, options);
  const writer = new WriteCalls(sources, tools);
  const { chosen, skipped } = selectTools(tools, options);
  const objections = chosen.flatMap(
    (one) => waitsTooLong(one, sources, timeoutSeconds) ?? (one.writes ? writer.objection(one) : null) ?? [],
  );
  const selection = {
    chosen: chosen.filter(({ tool }) => !objections.some((objection) => objection.tool === tool.name)),
    skipped: [...skipped, ...objections],
  };
  return { ...selection, tools, options, sources, writer, probing: planProbes(tools, selection, options) };
}

function waitsTooLong({ tool }: ChosenTool, sources: Sources, timeoutSeconds: number): Skipped | null {
  const draft = draftArguments(tool, sources);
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
export function runOptionsOf({ tools, options, sources }: CallPlan, timeout: number | undefined): RecordedOptions {
  const isListed = (name: string): boolean => tools.some((tool) => tool.name === name);
  return {
    ...(options.typed ?? { args: sources.given.flat() }),
    allowWrites: options.allowWrites ?? false,
    allow: unique(options.allow ?? []),
    skip: unique([...(options.skip ?? []), ...(options.skipIfListed ?? []).filter(isListed)]),
    probes: Boolean(options.probes),
    seed: options.seed ?? null,
    timeout: timeout ?? null,
  };
}
