import type { Agent } from '../../agents/drivers/agent.js';
import { variablesOf } from '../../agents/gateway/credentials.js';
import { sum, unique } from '../../base/lists.js';
import { LOCAL_VARIABLES } from '../../base/variables.js';
import type { Slot } from '../store/slots.js';
import type { Forecast } from '../store/types.js';
import { secretsIn, variablesIn } from './environment.js';
import type { Suite } from './plan.js';
import { priceNote } from './prices.js';
import type { Cell } from './types.js';

/** A rough guess at one attempt. */
const SECONDS: Record<Agent['kind'], number> = { app: 60, model: 20, fake: 1 };

/** The addresses may hold credentials, so only hosts are named. */
function brokeredIn({ agent, environment }: Cell): string[] {
  const { provider, keys } = agent;
  const placed = secretsIn({ ...environment, env: { ...keys, ...environment.env } });
  const ofTargets = Object.entries(environment.servers).flatMap(([name, server]) => {
    const target = server.kind === 'target' && typeof server.target === 'object' ? server.target : null;
    return target?.kind === 'url'
      ? Object.keys(target.headers ?? {}).map((header) => `mcp.${name}.headers.${header} → ${new URL(target.url).host}`)
      : [];
  });
  return [
    ...(provider ? variablesOf(provider).map((name) => `${name} → ${new URL(provider.baseUrl).host}`) : []),
    ...placed.map(
      ({ place, hosts }) => `${place} → ${hosts.join(', ') || "the server's process, apart from the agent"}`,
    ),
    ...ofTargets,
  ];
}

function neededBy({ agent, environment }: Cell): string[] {
  const ofSecrets = secretsIn({ ...environment, env: { ...agent.keys, ...environment.env } }).flatMap(({ secret }) =>
    variablesIn(secret),
  );
  return [...ofSecrets, ...(agent.provider ? variablesOf(agent.provider) : [])];
}

/** What a run would do, and what would stand in its way. */
export async function forecastOf(
  { plan, evals, project, judge }: Suite,
  concurrency: number,
  slots: Slot[],
): Promise<Forecast> {
  const cells = evals.flatMap((one) => one.cells);
  const agents = unique(cells.map(({ agent }) => agent));
  const unliftable = plan.evals.some(
    ({ gate, cells: own }) => gate?.minLift != null && !own.some(({ role }) => role === 'baseline'),
  );
  const seconds = sum(
    slots.map(({ cell }) => SECONDS[agents.find(({ label }) => label === cell.harness)?.kind ?? 'app']),
  );
  const unset = unique([...cells.flatMap(neededBy), ...(judge?.provider ? variablesOf(judge.provider) : [])]).filter(
    (name) => !project.variables[name],
  );
  const sandboxes = [...new Map(cells.map(({ sandbox }) => [sandbox.name, sandbox])).values()];
  const problems = (await Promise.all(sandboxes.map((sandbox) => sandbox.check()))).flatMap((problem) =>
    problem ? `${problem.message} ${problem.cure}` : [],
  );
  const exposed = cells.some(({ agent, sandbox }) => agent.kind === 'app' && !sandbox.isolates);
  return {
    ...plan,
    attempts: slots.length,
    seconds,
    concurrency,
    brokered: unique(cells.flatMap(brokeredIn)),
    warnings: [
      ...unset.map(
        (name) =>
          `${name} is not set, so the attempts that need it will fail. Set it in the environment or ${LOCAL_VARIABLES}.`,
      ),
      ...problems,
      ...[...agents, ...(judge ? [judge] : [])].flatMap((agent) => priceNote(agent) ?? []),
      ...(unliftable ? ['The baseline is filtered out, so the gate on the lift will fail.'] : []),
      ...(exposed ? ["The local sandbox isolates nothing: the agent's shell runs as you."] : []),
      ...agents
        .filter(({ unverified }) => unverified)
        .map(({ label }) => `The ${label} harness follows its vendor's docs, and is unverified.`),
    ],
  };
}
