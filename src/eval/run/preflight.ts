import { digestOf } from '../../base/digest.js';
import { ServerError, UsageError } from '../../base/errors.js';
import { groupBy, unique, uniqueBy } from '../../base/lists.js';
import { RunStopped } from '../../grade/explore/calls/deadline.js';
import { serverNameOf } from '../../mcp/overlay/apply.js';
import type { Overrides } from '../../mcp/overlay/types.js';
import { listingDigest } from '../../mcp/protocol/listing-digest.js';
import { inputNamesOf, requireInputs, requireTools } from '../../mcp/protocol/require.js';
import type { Tool } from '../../mcp/protocol/tool.js';
import type { Listing } from '../../mcp/protocol/types.js';
import { connectThrough } from '../../mcp/proxy/client.js';
import { overridesDigest } from '../../overrides/stage.js';
import type { Suite } from '../plan/plan.js';
import { unknownPrice, unpricedModel } from '../plan/prices.js';
import type { Eval, NamedCall, Rehearsal, ResolvedEnvironment } from '../plan/types.js';
import type { TestedServer } from '../store/types.js';
import { JobServer, programOf } from './job-server.js';
import { canJudge, noJudge } from './model-judge.js';
import { AttemptResources, UnsetVariable } from './resources.js';

/** Throws a `UsageError` for what would make a run fail or overspend, and can be known with no server. */
export function requireFeasible({ evals, judge }: Suite, maxCost: number | null): void {
  for (const { cells, needsJudge, planned, objection } of evals) {
    if (objection) throw new UsageError(`${planned.id} ${objection.message}`, objection.cure);
    const { agent } = cells.find((cell) => needsJudge && !judge && !canJudge(cell.agent)) ?? {};
    if (agent) throw noJudge(planned.title, agent);
  }
  if (maxCost === null) return;
  for (const agent of [...evals.flatMap(({ cells }) => cells.map((cell) => cell.agent)), ...(judge ? [judge] : [])]) {
    const { kind, label, provider } = agent;
    if (kind === 'app' && !provider)
      throw new UsageError(
        `${label} reaches its model past the gateway, so its cost cannot be counted.`,
        'Run it without --max-cost.',
      );
    // An app's model depends on its version, which is known once it is found.
    const model = kind === 'model' && unpricedModel(agent);
    if (model) throw unknownPrice(model, label);
  }
}

/** No agent could make a call with a misspelt input, so every attempt would fail. */
function requireCall(title: string, call: NamedCall, tools: Tool[]): void {
  requireTools(title, [call.tool], tools);
  const { additionalProperties, patternProperties } = tools.find(({ name }) => name === call.tool)?.inputSchema ?? {};
  const known = inputNamesOf(call.tool, tools);
  const isOpen = known.length === 0 || additionalProperties || patternProperties;
  if (!isOpen) requireInputs(title, call.tool, Object.keys(call.arguments ?? {}), known);
}

function placed(
  { message, cure, stderr }: ServerError,
  { name, servers }: ResolvedEnvironment,
  isolated: boolean,
): ServerError {
  const isBoxed = isolated && Object.values(servers).some(({ kind }) => kind === 'stdio');
  const boxed =
    "A server from mcp.stdio sees only the environment's files and the system. Add what it needs to files and env, or use mcp.target.";
  return new ServerError(`In the environment ${name}: ${message}`, isBoxed ? boxed : cure, stderr);
}

/** Lists an environment's servers, and checks the calls that these evals name. */
async function listed(
  { servers }: ResolvedEnvironment,
  evals: Eval[],
  resources: AttemptResources,
  overrides: Overrides | null,
): Promise<[TestedServer, Listing][]> {
  const tested: [TestedServer, Listing][] = [];
  for (const [alias, server] of Object.entries(servers)) {
    const { proxy } = await resources.stage(alias, server, overrides);
    const { listing, tools, close } = await connectThrough(proxy, programOf(alias, server));
    resources.defer(close);
    for (const { planned, namedCalls = [] } of evals)
      for (const call of namedCalls) requireCall(planned.id, call, tools);
    const name = serverNameOf(listing);
    const applied = overrides?.server === name ? overridesDigest(overrides) : null;
    tested.push([{ alias, name, listing: listingDigest(listing), overrides: applied }, listing]);
  }
  return tested;
}

async function rehearse(job: Eval, server: Rehearsal): Promise<void> {
  await job.rehearse?.(server).catch((error) => {
    const isTheJobs = error instanceof UsageError && !(error instanceof UnsetVariable);
    throw isTheJobs ? new UsageError(`${job.planned.id}: ${error.message}`, error.cure) : error;
  });
}

/** Before anything is spent: checks each sandbox, lists each server, and goes through each job with no agent. Resolves to what the run is about to test. */
export async function preflight(
  suite: Suite,
  timeoutSeconds: number,
  signal?: AbortSignal,
): Promise<{ tested: [TestedServer, Listing][]; broken: Map<ResolvedEnvironment, ServerError> }> {
  const { evals, project, overrides } = suite;
  const uses = evals.flatMap((one) => one.cells.map((cell) => ({ ...cell, one })));
  for (const { sandbox } of uniqueBy(uses, (use) => use.sandbox.name)) {
    const problem = await sandbox.check();
    if (problem)
      throw new UsageError(
        problem.message,
        `${problem.cure} To run with no isolation, add --sandbox local.`,
        problem.stderr,
      );
  }
  const tested: [TestedServer, Listing][] = [];
  const broken = new Map<ResolvedEnvironment, ServerError>();
  for (const [environment, group] of groupBy(uses, (use) => use.environment)) {
    const { sandbox } = group[0];
    const options = { sandbox, variables: project.variables, timeoutSeconds, onRefused: () => {} };
    const within = async (work: (resources: AttemptResources) => Promise<void>): Promise<void> => {
      const resources = new AttemptResources(environment, options);
      await work(resources).finally(() => resources.close());
    };
    const jobs = Object.keys(environment.servers).length === 0 ? [] : unique(group.map(({ one }) => one));
    const plain = jobs.filter(({ steps }) => !steps);
    try {
      if (plain.length > 0)
        await within(
          async (resources) => void tested.push(...(await listed(environment, plain, resources, overrides))),
        );
      for (const job of jobs.filter(({ rehearse }) => rehearse))
        await within(async (resources) => {
          await rehearse(job, new JobServer(job, resources, overrides, signal));
          // Such a server may not even start before its setup has run.
          if (job.steps) tested.push(...(await listed(environment, [job], resources, overrides)));
        });
    } catch (error) {
      if (error instanceof ServerError) broken.set(environment, placed(error, environment, sandbox.isolates));
      else if (!(error instanceof UnsetVariable || error instanceof RunStopped)) throw error;
    }
  }
  const [failure] = broken.values();
  if (failure && tested.length === 0) throw failure;
  if (overrides && tested.length > 0 && !tested.some(([{ name }]) => name === overrides.server))
    throw new UsageError(
      `The overrides are for the server ${overrides.server}, which no eval uses.`,
      'Leave out --draft and --published.',
    );
  return { tested: uniqueBy(tested, ([server]) => digestOf(server)), broken };
}
