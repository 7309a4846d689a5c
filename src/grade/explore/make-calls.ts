import type { Json } from '../../base/json.js';
import { uniqueBy } from '../../base/lists.js';
import { fit } from '../../base/schema/fit.js';
import type { ConnectOptions } from '../../mcp/client/connect.js';
import type { Connection } from '../../mcp/client/connection.js';
import { isDropped } from '../../mcp/client/listing.js';
import { whyCallMayAct } from '../../mcp/effects/reading-calls.js';
import { argFlags } from '../../mcp/effects/roles.js';
import { classify } from '../../mcp/effects/tool-class.js';
import { type Tool, toolOf, toolsOf } from '../../mcp/protocol/tool.js';
import type { Listing } from '../../mcp/protocol/types.js';
import type { ServerTarget } from '../../mcp/target/target.js';
import type { Breakdown, Call, Evidence, SkippedTool } from '../evidence/types.js';
import { modelOf } from '../infer/model/server.js';
import { broughtData } from '../infer/replies/answers.js';
import { isBuiltToFail, isTestStep } from '../infer/replies/outcome.js';
import { draftRead } from './arguments/read-draft.js';
import { type CallOptions, type CallPlan, planCalls, runOptionsOf } from './call-plan.js';
import { Caller, UNKNOWN_TOOL } from './calls/caller.js';
import { Deadline, RunStopped } from './calls/deadline.js';
import { unmarkedRecords, watchFiles } from './calls/left-behind.js';
import { LiveListing } from './calls/live-listing.js';
import { ReadCalls } from './calls/read-calls.js';
import { allowFlag, type ChosenTool, decideAll, type Skipped, type ToolSelection } from './calls/selection.js';
import type { Checked } from './run-checks.js';
import { runChecks } from './run-checks.js';
import { Probes } from './run-probes.js';
import type { TestRun } from './tests/test-run.js';
import { workingFolderOf } from './values/working-folder.js';

/** How often tools that a call has added may in turn add more. */
const MAX_LATE_ROUNDS = 3;
const DEFAULT_CONCURRENCY = 4;

export interface CallsMade
  extends Pick<Evidence, 'options' | 'model' | 'stopped' | 'marker' | 'probes' | 'leftBehind'> {
  checked: Checked;
  calls: Call[];
  /** The listing, with whatever the server changed in it meanwhile. */
  tools: Json[];
  skipped: Skipped[];
  breakdowns: Breakdown[];
}

/** The calls of one run: reads, writes, probes, and then what only the end of a run can show. */
class Run {
  readonly late: ToolSelection = { chosen: [], skipped: [] };
  readonly prober: Probes | null;
  readonly unmarked: Evidence['leftBehind'] = [];
  readonly checked: Checked = { serverChecks: [] };
  readonly writing: ChosenTool[];
  private readonly readers: Tool[];

  constructor(
    private readonly plan: CallPlan,
    private readonly caller: Caller,
    private readonly listing: LiveListing,
  ) {
    this.writing = plan.chosen.filter(({ writes }) => writes);
    this.readers = plan.chosen.filter(({ writes }) => !writes).map(({ tool }) => tool);
    const means = { caller, knowledge: plan.knowledge, readers: this.readers };
    this.prober = plan.probing && new Probes(means, plan.probing, plan.writer);
  }

  async callAll(first: Listing): Promise<void> {
    const { caller, readers, writing, prober } = this;
    const { knowledge, writer } = this.plan;
    // Only tools whose every call reads are asked about our own records.
    const plainReaders = readers.filter((tool) => classify(tool).kind === 'read');
    const reader = new ReadCalls(readers, caller, knowledge);
    await reader.callValid(first);
    if (writing.length > 0) {
      await writer.callCreators(writing, plainReaders, caller);
      await reader.callAgain();
    }
    await reader.callInvalid();
    await prober?.run();
    await writer.callOthers(writing, plainReaders, caller);
    await prober?.cleanUp();
    const writers = writing.map(({ tool }) => tool);
    this.unmarked.push(...(await unmarkedRecords(writers, plainReaders, caller, writer.ledger.marker)));
    await this.callLateTools();
    const draft = { arguments: {}, inputs: [], valid: false };
    if (first.tools.length > 0)
      await caller.call({ tool: toolOf({ name: UNKNOWN_TOOL }), purpose: 'unknown-tool', draft, repeatable: true });
    await reader.callFeeds();
    await runChecks(caller, first, knowledge, readers, this.checked);
    // Only a sound process can show whether it ends when asked.
    await caller.revive();
  }

  /** Calls the reads that the server added or changed during the run. Leave to write was given for the first listing. */
  private async callLateTools(): Promise<void> {
    const { plan, caller, late } = this;
    const { skip, skipIfListed } = plan.options;
    const known = [...plan.tools];
    for (let round = 0; round < MAX_LATE_ROUNDS && caller.lost === null; round++) {
      const tools = await caller.deadline.within(() => this.listing.unlike(known));
      if (tools.length === 0) break;
      known.push(...tools);
      const { chosen, skipped } = decideAll(tools, { skip, skipIfListed }, plan.knowledge);
      late.chosen.push(...chosen);
      late.skipped.push(
        ...skipped.map((one) => ({
          ...one,
          reason: `it was listed anew during the run, and ${one.reason}`,
          flag: null,
        })),
      );
      const reader = new ReadCalls(
        chosen.map(({ tool }) => tool),
        caller,
        plan.knowledge,
      );
      await reader.callValid();
      await reader.callInvalid();
    }
  }

  /** Why a tool that was to be called got no valid call. */
  async whyMissed({ tool, writes }: ChosenTool): Promise<Omit<SkippedTool, 'tool'>> {
    const { caller, listing } = this;
    if (caller.lost === null && !(await listing.stillOffers(tool))) return { reason: listing.whyNot, flag: null };
    const broke = caller.calls.some(
      (call) => call.tool === tool.name && ['closed', 'timeout'].includes(call.reply.kind),
    );
    if (broke || caller.lost)
      return { reason: broke ? 'it crashed or hung on an invalid call' : (caller.lost ?? ''), flag: null };
    const draft = draftRead(tool, this.plan.knowledge);
    const checked = fit(tool.inputSchema, draft.arguments, { formats: true });
    if (checked.verdict === 'unknown' && checked.limit)
      return { reason: `checking arguments against the schema was given up, as ${checked.limit}`, flag: null };
    const doubt =
      draft.valid && !writes && classify(tool).kind !== 'read' && (await whyCallMayAct(tool, draft.arguments));
    if (doubt) return { reason: doubt, flag: allowFlag(tool) };
    const required = tool.fields.filter((field) => field.required).map(({ name }) => name);
    return {
      reason: 'no arguments could be made that are known to fit its schema',
      flag: argFlags(tool, required) || null,
    };
  }
}

/** Plans the calls of a run and makes them, until all are made or the run is stopped. */
export async function makeCalls(
  connection: Connection,
  { target, listing: first, tests }: { target: ServerTarget; listing: Listing; tests: TestRun | null },
  options: CallOptions,
  { timeout, onProgress }: ConnectOptions,
): Promise<CallsMade> {
  const dropped = toolsOf(first)
    .filter((tool) => isDropped(tool, connection))
    .map(({ name }) => name);
  const plan = planCalls(first, { ...options, dropped }, connection.timeoutSeconds);
  plan.knowledge.folder = target.kind === 'stdio' ? workingFolderOf(target) : null;
  const newFiles = watchFiles(plan.knowledge.folder);
  const deadline = new Deadline(options, connection.startedAt);
  const caller = new Caller(connection, (tool) => onProgress?.({ stage: 'calling', tool }), deadline);
  const listing = new LiveListing(connection, plan.tools, plan.settings);
  caller.concurrency = options.concurrency ?? DEFAULT_CONCURRENCY;
  caller.mayOverlap = caller.concurrency > 1;
  caller.permits = async (tool) => {
    // A call in flight cannot be held back from a tool that has just changed.
    if (connection.toolsChanged) caller.concurrency = 1;
    return tool.name === UNKNOWN_TOOL || listing.stillOffers(tool);
  };
  const run = new Run(plan, caller, listing);
  const callAll = async (): Promise<undefined> => {
    await tests?.run(caller, first, plan.tools, plan.knowledge);
    if (!options.onlyTests) await run.callAll(first);
  };
  const stopped = await callAll()
    .catch((error) => (error instanceof RunStopped ? error.reason : Promise.reject(error)))
    .finally(() => tests?.tearDown(caller));

  const calls = [...caller.calls];
  const reached = new Set(calls.filter((call) => call.valid && !isTestStep(call)).map((call) => call.tool));
  const missed: Skipped[] = [];
  for (const one of [...plan.chosen, ...run.late.chosen].filter(({ tool }) => !reached.has(tool.name))) {
    const why = stopped ? { reason: 'the run was stopped first', flag: null } : await run.whyMissed(one);
    missed.push({ tool: one.tool.name, ...why, held: false });
  }
  // A declared pair is called whatever its class.
  const uncalled = plan.skipped.filter(({ tool }) => !reached.has(tool)).map(({ needsValues, ...stored }) => stored);
  const writers = [
    ...run.writing.map(({ tool }) => tool),
    ...(plan.probing?.pairings.map(({ create }) => create) ?? []),
  ];
  const answered = calls.filter(
    (call) => call.inputs.some(({ from }) => from) && !isBuiltToFail(call) && broughtData(call),
  );
  const files = newFiles(calls);
  const records = (run.prober?.leftBehind() ?? []).filter(({ key }) => !files.some((file) => file.key.includes(key)));
  return {
    options: runOptionsOf(plan, timeout),
    model: modelOf([...plan.tools, ...run.late.chosen.map(({ tool }) => tool)], answered),
    ...(stopped && { stopped }),
    calls,
    checked: run.checked,
    probes: run.prober?.records(calls) ?? null,
    leftBehind: [...records, ...run.unmarked, ...files],
    breakdowns: caller.breakdowns,
    tools: listing.definitions(),
    skipped: uniqueBy([...run.late.skipped, ...uncalled, ...missed], ({ tool }) => tool),
    // A write may have been in flight when the run was stopped.
    marker: writers.some(({ name }) => stopped || reached.has(name)) ? plan.writer.ledger.marker : null,
  };
}
