import type { Json } from '../../base/json.js';
import { uniqueBy } from '../../base/lists.js';
import { fit } from '../../base/schema/fit.js';
import type { ConnectOptions } from '../../mcp/client/connect.js';
import type { Connection } from '../../mcp/client/connection.js';
import { argFlags } from '../../mcp/effects/roles.js';
import { type Tool, toolOf } from '../../mcp/protocol/tool.js';
import type { Breakdown, Call, LeftBehind, ProbeRecord, RecordedOptions, SkippedTool } from '../evidence/types.js';
import { draftArguments, type Sources } from './arguments/draft.js';
import type { CallPlan } from './call-plan.js';
import { type CallOptions, planCalls, runOptionsOf } from './call-plan.js';
import { Caller } from './calls/caller.js';
import { LiveListing } from './calls/live-listing.js';
import { ReadCalls } from './calls/read-calls.js';
import { decideAll, type Skipped, type ToolSelection } from './calls/selection.js';
import { ProbeContext } from './probes/core/probe.js';
import { Probes } from './run-probes.js';

const UNKNOWN_TOOL = 'mcp_assay_no_such_tool';
/** How often tools that a call has added may in turn add more. */
const MAX_LATE_ROUNDS = 3;

export interface CallsMade {
  options: RecordedOptions;
  calls: Call[];
  /** The listing, with whatever the server changed in it meanwhile. */
  tools: Json[];
  skipped: Skipped[];
  marker: string | null;
  breakdowns: Breakdown[];
  probes: ProbeRecord[] | null;
  leftBehind: LeftBehind[];
}

/** Plans the calls of a run and makes them: reads, writes, probes, and then what only the end of a run can show. */
export async function makeCalls(
  connection: Connection,
  tools: Tool[],
  options: CallOptions,
  { timeout, onProgress }: ConnectOptions,
): Promise<CallsMade> {
  const plan = planCalls(tools, options, connection.timeoutSeconds);
  const { chosen, sources, writer, probing } = plan;
  const caller = new Caller(connection, (tool) => onProgress?.({ stage: 'calling', tool }));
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
  const prober =
    probing && new Probes(new ProbeContext(caller, sources, readers, probing.settings), probing.pairings, writer);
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
  const uncalled = plan.skipped.filter(({ tool }) => !reached.has(tool)).map(({ needsValues, ...stored }) => stored);
  const wrote = [...writing.map(({ tool }) => tool), ...(probing?.pairings.map(({ create }) => create) ?? [])].some(
    ({ name }) => reached.has(name),
  );
  return {
    options: runOptionsOf(plan, timeout),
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
async function callLateTools(listing: LiveListing, caller: Caller, plan: CallPlan): Promise<ToolSelection> {
  const { skip, skipIfListed } = plan.options;
  const late: ToolSelection = { chosen: [], skipped: [] };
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
