import { UsageError } from '../base/errors.js';
import type { Json, JsonObject } from '../base/json.js';
import { unique, uniqueBy } from '../base/lists.js';
import { argFlags, topName } from '../evidence/roles.js';
import { type Tool, toolOf } from '../evidence/tool.js';
import { classify, makesRecords } from '../evidence/tool-class.js';
import type { Breakdown, Call, LeftBehind, ProbeRecord, RunOptions, SkippedTool } from '../evidence/types.js';
import { subjectOf } from '../evidence/verbs.js';
import type { Connection } from '../mcp/connection.js';
import { fit } from '../schema/fit.js';
import { draftArguments, type Sources } from './arguments.js';
import { Caller } from './caller.js';
import { GivenValues } from './given.js';
import { LiveListing } from './live-listing.js';
import { type HeldBack, Probes } from './probes/index.js';
import { checkProbeSettings, type Pairing, pairTools } from './probes/pairing.js';
import { Bench, type ProbeSettings } from './probes/probe.js';
import { ReadCalls } from './read-calls.js';
import {
  type ChosenTool,
  decideAll,
  type Permissions,
  type Selection,
  type Skipped,
  selectTools,
} from './selection.js';
import { WriteCalls } from './write-calls.js';

const UNKNOWN_TOOL = 'mcp_assay_no_such_tool';
/** How often tools that a call has added may in turn add more. */
const MAX_LATE_ROUNDS = 3;
const DECLARE_RISKY = 'Declare it under probes.pairs in the config and use --allow-writes';

export interface CallOptions extends Permissions {
  /** Values by `name`, by `tool.name`, or as `{ tool: { name: value } }`. */
  args?: JsonObject;
  /** @internal How the command line gave `args`. A printed command names the file, and keeps its values out of reports. */
  typed?: Pick<RunOptions, 'args' | 'argsFile'>;
  /** Decides generated values that no rule fixes, such as UUIDs and strings that match a pattern. */
  seed?: number;
  /** Also check that tools do what they report. Probes that write need `allowWrites`. */
  probes?: boolean | ProbeSettings;
}

export interface CallPlan extends Selection {
  tools: Tool[];
  options: CallOptions;
  sources: Sources;
  writer: WriteCalls;
  /** `null` when probes were not asked for. */
  probing: { settings: ProbeSettings; pairings: Pairing[]; heldBack: HeldBack[] } | null;
}

function planProbes(tools: Tool[], { chosen, skipped }: Selection, options: CallOptions): CallPlan['probing'] {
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
    const flag = options.allowWrites ? skipped.find((one) => one.tool === tool.name)?.flag : '--allow-writes';
    return flag?.startsWith('--arg') || flag === '--allow-writes' ? `Add ${flag}` : null;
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
export function runOptionsOf({ tools, options, sources }: CallPlan, timeout: number | undefined): RunOptions {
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

export interface Made {
  calls: Call[];
  /** The listing, with whatever the server changed in it meanwhile. */
  tools: Json[];
  skipped: Skipped[];
  marker: string | null;
  breakdowns: Breakdown[];
  probes: ProbeRecord[] | null;
  leftBehind: LeftBehind[];
}

export async function makeCalls(
  connection: Connection,
  plan: CallPlan,
  onCall?: (tool: string) => void,
): Promise<Made> {
  const { chosen, sources, writer, probing } = plan;
  const caller = new Caller(connection, onCall);
  const listing = new LiveListing(connection, plan.tools);
  caller.permits = async (tool) => tool.name === UNKNOWN_TOOL || listing.stillOffers(tool);
  const writing = chosen.filter(({ writes }) => writes);
  const readers = chosen.filter(({ writes }) => !writes).map(({ tool }) => tool);
  const reader = new ReadCalls(readers, caller, sources);

  await reader.callValid();
  if (writing.length > 0) {
    await writer.callCreators(writing, readers, caller);
    await reader.callAgain();
  }
  await reader.callInvalid();
  const prober = probing && new Probes(new Bench(caller, sources, readers, probing.settings), probing.pairings, writer);
  const probes = (await prober?.run(probing?.heldBack ?? [])) ?? null;
  await writer.callOthers(writing, readers, caller);
  const leftBehind = (await prober?.cleanUp()) ?? [];
  const late = await callLateTools(listing, caller, plan);
  const draft = { arguments: {}, inputs: [], valid: false };
  await caller.call({ tool: toolOf({ name: UNKNOWN_TOOL }), purpose: 'unknown-tool', draft, repeatable: true });
  await reader.callFeeds();
  // Only a sound process can show whether it ends when asked.
  await caller.revive();

  const reached = new Set(caller.calls.filter((call) => call.valid).map((call) => call.tool));
  const missed: Skipped[] = [];
  for (const { tool } of [...chosen, ...late.chosen].filter(({ tool }) => !reached.has(tool.name))) {
    const isOffered = caller.lost !== null || (await listing.stillOffers(tool));
    missed.push({
      ...(isOffered ? missedBecause(tool, caller, sources) : { tool: tool.name, reason: listing.whyNot, flag: null }),
      held: false,
    });
  }
  // A declared pair is called whatever its class.
  const uncalled = plan.skipped.filter(({ tool }) => !reached.has(tool));
  const wrote = [...writing.map(({ tool }) => tool), ...(probing?.pairings.map(({ create }) => create) ?? [])].some(
    ({ name }) => reached.has(name),
  );
  return {
    calls: caller.calls,
    probes,
    leftBehind,
    breakdowns: caller.breakdowns,
    tools: listing.definitions(),
    skipped: uniqueBy([...late.skipped, ...uncalled, ...missed], ({ tool }) => tool),
    marker: wrote ? writer.marker : null,
  };
}

/** Calls the reads that the server added or changed during the run. Leave to write was given for the first listing. */
async function callLateTools(listing: LiveListing, caller: Caller, plan: CallPlan): Promise<Selection> {
  const { skip, skipIfListed } = plan.options;
  const late: Selection = { chosen: [], skipped: [] };
  const known = [...plan.tools];
  for (let round = 0; round < MAX_LATE_ROUNDS && caller.lost === null; round++) {
    const tools = await listing.unlike(known);
    if (tools.length === 0) break;
    known.push(...tools);
    const { chosen, skipped } = decideAll(tools, { skip, skipIfListed });
    late.chosen.push(...chosen);
    late.skipped.push(
      ...skipped.map((one) => ({ ...one, reason: `it was listed anew during the run, and ${one.reason}`, flag: null })),
    );
    const reader = new ReadCalls(
      chosen.map(({ tool }) => tool),
      caller,
      plan.sources,
    );
    await reader.callValid();
    await reader.callInvalid();
  }
  return late;
}

function missedBecause(tool: Tool, caller: Caller, sources: Sources): SkippedTool {
  const broke = caller.calls.some((call) => call.tool === tool.name && ['closed', 'timeout'].includes(call.reply.kind));
  if (broke || caller.lost)
    return {
      tool: tool.name,
      reason: broke ? 'it crashed or hung on an invalid call' : (caller.lost ?? ''),
      flag: null,
    };
  const checked = fit(tool.inputSchema, draftArguments(tool, sources).arguments, { formats: true });
  if (checked.verdict === 'unknown' && checked.limit)
    return {
      tool: tool.name,
      reason: `checking arguments against the schema was given up, as ${checked.limit}`,
      flag: null,
    };
  const required = tool.fields.filter((field) => field.required).map(({ name }) => name);
  const flag = argFlags(tool, required) || null;
  return { tool: tool.name, reason: 'no arguments could be made that are known to fit its schema', flag };
}
