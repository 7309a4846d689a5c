import { hasPrice } from '../../agents/gateway/prices.js';
import { digestOf } from '../../base/digest.js';
import { ServerError, UsageError } from '../../base/errors.js';
import { groupBy, uniqueBy } from '../../base/lists.js';
import { serverNameOf } from '../../mcp/overlay/apply.js';
import { listingDigest } from '../../mcp/protocol/listing-digest.js';
import { inputNamesOf, requireInputs, requireTools } from '../../mcp/protocol/require.js';
import type { Tool } from '../../mcp/protocol/tool.js';
import type { Listing } from '../../mcp/protocol/types.js';
import { connectThrough } from '../../mcp/proxy/client.js';
import { overridesDigest } from '../../overrides/stage.js';
import type { Suite } from '../plan/plan.js';
import type { NamedCall, ResolvedEnvironment } from '../plan/types.js';
import type { TestedServer } from '../store/types.js';
import { AttemptResources, UnsetVariable } from './resources.js';

/** Throws a `UsageError` for what would make a run fail or overspend, and can be known with no server. */
export function requireFeasible({ evals, judge }: Suite, maxCost: number | null): void {
  if (maxCost !== null && judge?.model && !hasPrice(judge.model, judge.provider?.price))
    throw new UsageError(
      `The price of the judge ${judge.model} is not known, so the budget cannot be kept.`,
      'Give it a price.',
    );
  for (const { cells, needsJudge, planned } of evals) {
    for (const { agent } of cells) {
      const { kind, label, provider, model } = agent;
      if (needsJudge && !judge && !provider)
        throw new UsageError(
          `${planned.title} needs a judge, and ${label} has no model.`,
          "Set judge in the config, as in judge: 'haiku'.",
        );
      if (maxCost === null || kind === 'fake') continue;
      if (!provider)
        throw new UsageError(
          `${label} reaches its model past the gateway, so its cost cannot be counted.`,
          'Run it without --max-cost.',
        );
      // An app's short name for a model is known only once it asks.
      if (kind === 'model' && model && !hasPrice(model, provider.price))
        throw new UsageError(
          `The price of ${model} is not known, so the budget cannot be kept.`,
          'Give the harness a price: { input, output }, in dollars for a million tokens.',
        );
    }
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

/** Before anything is spent: checks each sandbox, and lists each server once. Resolves to what the run is about to test. */
export async function preflight(
  { evals, project, overrides }: Suite,
  timeoutSeconds: number,
): Promise<{ tested: [TestedServer, Listing][]; broken: Map<ResolvedEnvironment, ServerError> }> {
  const uses = evals.flatMap((one) =>
    one.cells.map((cell) => ({ ...cell, namedCalls: one.namedCalls ?? [], title: one.planned.id })),
  );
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
    const resources = new AttemptResources(environment, {
      sandbox: group[0].sandbox,
      variables: project.variables,
      timeoutSeconds,
      onRefused: () => {},
    });
    try {
      for (const [alias, server] of Object.entries(environment.servers)) {
        const client = await connectThrough(
          (await resources.stage(alias, server, overrides)).proxy,
          server.kind === 'stdio' ? server.command : alias,
        );
        resources.defer(client.close);
        for (const { title, namedCalls } of group)
          for (const call of namedCalls) requireCall(title, call, client.tools);
        const name = serverNameOf(client.listing);
        const applied = overrides?.server === name ? overridesDigest(overrides) : null;
        tested.push([{ alias, name, listing: listingDigest(client.listing), overrides: applied }, client.listing]);
      }
    } catch (error) {
      if (error instanceof ServerError) broken.set(environment, placed(error, environment, group[0].sandbox.isolates));
      else if (!(error instanceof UnsetVariable)) throw error;
    } finally {
      await resources.close();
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
