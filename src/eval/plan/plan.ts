import { readdirSync, readFileSync, statSync } from 'node:fs';
import { basename, join } from 'node:path';
import type { Agent } from '../../agents/drivers/agent.js';
import { agentOf } from '../../agents/drivers/index.js';
import { DEFAULT_SANDBOX, sandboxOf } from '../../agents/sandbox/index.js';
import { defineEnvironment, type Environment, mcp } from '../../agents/specs/environment.js';
import type { SandboxChoice } from '../../agents/specs/sandboxes.js';
import { digestOf } from '../../base/digest.js';
import { UsageError } from '../../base/errors.js';
import { groupBy, memoize, unique } from '../../base/lists.js';
import { folderOf } from '../../base/state-folder.js';
import { didYouMean, formatNumber, listOf } from '../../base/text.js';
import { readVariables } from '../../base/variables.js';
import { loadConfig } from '../../config/load.js';
import type { Overrides } from '../../mcp/overlay/types.js';
import type { Target } from '../../mcp/target/target.js';
import { secretsOf, targetWords } from '../../mcp/target/target-secrets.js';
import { loadOverrides, OVERRIDES_FILE } from '../../overrides/file.js';
import { countAttempts } from '../store/slots.js';
import type { CellRole, RunPlan } from '../store/types.js';
import { resolveEnvironment, serversOf } from './environment.js';
import { type FoundEval, idOf, isEvalFile, loadEvals } from './load.js';
import { applyPrices } from './prices.js';
import type { Cell, Eval, EvalProject, ResolvedEnvironment, Selection, Server } from './types.js';

const DEFAULT_RUNS = 5;
const DEFAULT_ATTEMPT_SECONDS = 600;
const MOST_ATTEMPTS = 100_000;

export interface Suite {
  project: EvalProject;
  selection: Selection;
  evals: Eval[];
  plan: RunPlan;
  judge: Agent | null;
  overrides: Overrides | null;
}

function armsOf(
  { options: { compare, environment } }: FoundEval,
  { config, target }: EvalProject,
): [Environment, CellRole][] {
  if (compare)
    return [
      [compare.baseline, 'baseline'],
      ...compare.variants.map((variant): [Environment, CellRole] => [variant, 'variant']),
    ];
  const hasTarget = (target ?? config.target) !== undefined;
  return [
    [
      environment ??
        config.environment ??
        (hasTarget ? defineEnvironment('with-server', { mcp: { server: mcp.target() } }) : defineEnvironment('plain')),
      'single',
    ],
  ];
}

/** Which evals and environments the filters leave. A filter that picks nothing is a mistake. */
function narrowed(
  found: FoundEval[],
  project: EvalProject,
  filters: string[],
): { evals: FoundEval[]; environments: string[] } {
  const names = unique(found.flatMap((one) => armsOf(one, project).map(([{ name }]) => name)));
  const words = filters.filter((filter) => !isEvalFile(filter) && !names.includes(filter));
  const ids = new Set(found.map(idOf));
  const picks = (one: FoundEval, word: string): boolean =>
    ids.has(word) ? idOf(one) === word : idOf(one).toLowerCase().includes(word.toLowerCase().replace(/^\.\//, ''));
  const idle = words.find((word) => !found.some((one) => picks(one, word)));
  if (idle !== undefined) {
    const known = [...names, ...found.flatMap(({ titles }) => titles)];
    throw new UsageError(
      `No eval, file or environment matches ${idle}.`,
      `${didYouMean(idle, known)}--dry-run lists them. To name a server, use --target.`,
    );
  }
  return {
    evals: found.filter((one) => words.length === 0 || words.some((word) => picks(one, word))),
    environments: filters.filter((filter) => names.includes(filter)),
  };
}

export const transportOf = (server: Server): 'stdio' | 'http' | 'sse' => {
  if (server.kind !== 'target') return server.kind;
  return typeof server.target === 'object' && server.target.kind === 'url'
    ? (server.target.transport ?? 'http')
    : 'stdio';
};

function cellOf(
  agent: Agent,
  environment: ResolvedEnvironment,
  role: CellRole,
  chosen: SandboxChoice | undefined,
): Cell {
  const servers = Object.values(environment.servers);
  if (agent.lacksSse && servers.some((server) => transportOf(server) === 'sse'))
    throw new UsageError(
      `${agent.label} has no SSE transport, and the environment ${environment.name} needs it.`,
      'Use streamable HTTP, or leave that harness out.',
    );
  const startsProcess = agent.kind === 'app' || servers.some(({ kind }) => kind === 'stdio');
  const sandbox = sandboxOf(startsProcess ? (chosen ?? (agent.kind === 'fake' ? 'fake' : DEFAULT_SANDBOX)) : 'local');
  if (sandbox.name === 'fake' && agent.kind !== 'fake')
    throw new UsageError(
      `The fake sandbox isolates nothing, and ${agent.label} runs a real model.`,
      'Use another sandbox, or ask for local by name.',
    );
  const modes = unique(servers.map(({ mode }) => mode));
  return {
    agent,
    environment,
    sandbox,
    planned: {
      harness: agent.label,
      environment: environment.name,
      role,
      scripted: agent.kind === 'fake',
      modes,
      sandbox: startsProcess ? sandbox.name : null,
    },
  };
}

function requireDistinct<T>(
  items: T[],
  nameOf: (item: T) => string,
  essence: (item: T) => unknown,
  cure: string,
): void {
  const [name] = [...groupBy(items, nameOf)].find(([, group]) => unique(group.map(essence)).length > 1) ?? [];
  if (name !== undefined) throw new UsageError(`The name ${name} is given twice.`, cure);
}

/** What identifies a cell on any machine: no folder, no key, and not where it runs. */
function essenceOf({ agent: { spec }, environment, planned }: Cell): unknown {
  const { baseUrl, apiKeyEnv, bearer, headers, price, ...harness } = spec;
  return [{ ...planned, sandbox: null }, harness, contentOf(environment)];
}

function contentAt(path: string): unknown {
  if (!statSync(path).isDirectory()) return digestOf(readFileSync(path, 'latin1').replaceAll('\r\n', '\n'));
  return readdirSync(path)
    .sort()
    .filter((name) => name !== 'node_modules' && name !== '.git')
    .map((name) => [name, contentAt(join(path, name))]);
}

const contentOf = memoize(({ servers, files = {}, skills = [], env, egress }: ResolvedEnvironment): string =>
  digestOf([
    Object.entries(servers).map(([name, { kind, mode, allow, mocks, recording }]) => [
      name,
      kind,
      mode,
      allow,
      mocks,
      recording && contentAt(recording.path),
    ]),
    Object.entries(files).map(([name, file]) => [name, typeof file === 'string' ? file : contentAt(file.path)]),
    skills.map(({ path }) => [basename(path), contentAt(path)]),
    Object.keys(env ?? {}),
    egress,
  ]),
);

/** Where the servers are, without any secret. This may differ between the machines of one run. */
export function targetsDigest({ evals }: Suite): string {
  const addressOf = (server: Server): unknown => {
    if (server.kind !== 'target') return server.kind === 'stdio' ? [server.command, server.args] : server.url;
    return typeof server.target === 'object'
      ? targetWords({ ...server.target, words: undefined }, secretsOf(server.target))
      : server.target;
  };
  return digestOf(
    unique(evals.flatMap(({ cells }) => cells.map(({ environment }) => environment))).map(({ servers }) =>
      Object.values(servers).map(addressOf),
    ),
  );
}

/** Reads the config and the evals, and works out every cell. Throws a `UsageError` for a plan that cannot work. */
export async function planSuite(selection: Selection, target?: Target, assumedHarness?: string): Promise<Suite> {
  const { config, path: configPath } = await loadConfig(selection.config);
  const folder = folderOf(configPath);
  const project: EvalProject = { folder, config, configPath, target, variables: readVariables(folder) };
  const { version, overrides: path = join(project.folder, OVERRIDES_FILE) } = selection;
  const overrides = version ? (await loadOverrides(version, path)).overrides : null;
  const found = await loadEvals(project, selection, overrides);
  requireDistinct(found, idOf, (one) => one, 'Give each eval or job a name of its own.');
  const { evals: chosen, environments } = narrowed(found, project, selection.filters ?? []);

  const { baseUrl, api, apiKeyEnv, modelHeaders: headers } = selection;
  const reach = { baseUrl, api, apiKeyEnv, headers };
  const agents = new Map<string, Agent>();
  const resolvedBy = new Map<Environment, Awaited<ReturnType<typeof resolveEnvironment>>>();
  const evals: Eval[] = [];
  for (const one of chosen) {
    const { options, file, titles, gatedBy } = one;
    const choices = [selection.harness ?? options.harness ?? config.harness ?? assumedHarness ?? []].flat();
    if (choices.length === 0)
      throw new UsageError(
        'No harness is chosen.',
        'Add --harness fake to try the evals with no key, or one such as claude-code or sonnet.',
      );
    for (const choice of choices)
      if (!agents.has(digestOf(choice))) agents.set(digestOf(choice), agentOf(choice, project.variables, reach));
    const arms = armsOf(one, project).filter(([{ name }]) => environments.length === 0 || environments.includes(name));
    requireDistinct(
      arms,
      ([{ name }]) => name,
      (arm) => arm,
      'Give each environment of a comparison a name of its own.',
    );
    const cells: Cell[] = [];
    for (const [environment, role] of arms) {
      const resolved = resolvedBy.get(environment) ?? (await resolveEnvironment(environment, project, selection));
      resolvedBy.set(environment, resolved);
      for (const key of unique(choices.map(digestOf)))
        cells.push(cellOf(agents.get(key) as Agent, resolved, role, selection.sandbox ?? resolved.sandbox));
    }
    const { passRate = null, minLift = null } = options.gate ?? {};
    const gate = options.gate ? { group: [file, ...gatedBy].join(' › '), passRate, minLift } : null;
    if (minLift !== null && !options.compare)
      throw new UsageError(
        `${idOf(one)} has a gate on the lift, and no baseline.`,
        'Compare it with one. A job needs baseline: true, an answer, and a mode other than dry.',
      );
    const runs = selection.runs ?? options.runs ?? config.runs ?? DEFAULT_RUNS;
    const planned = { id: idOf(one), title: titles.join(' › '), runs, gate, cells: cells.map((cell) => cell.planned) };
    const seconds =
      selection.attemptTimeout ?? options.attemptTimeout ?? config.attemptTimeout ?? DEFAULT_ATTEMPT_SECONDS;
    if (cells.length > 0)
      evals.push({
        ...one,
        planned,
        cells,
        seconds,
        truthServer: await serversOf({ mcp: one.truthServer }, project, selection),
      });
  }
  if (evals.length === 0)
    throw new UsageError(
      `None of those evals runs in ${listOf(environments)}.`,
      '--dry-run lists the evals and their environments.',
    );
  requireDistinct(
    [...agents.values()],
    ({ label }) => label,
    ({ spec }) => digestOf(spec),
    'Give each harness a label of its own.',
  );

  const judge = config.judge === undefined ? null : agentOf(config.judge, project.variables);
  if (judge && judge.kind !== 'model')
    throw new UsageError(
      `The judge must be a model, and ${judge.label} is not one.`,
      'Use one such as haiku or direct:MODEL.',
    );

  applyPrices([...agents.values(), ...(judge ? [judge] : [])], selection.prices);

  const hash = digestOf(
    evals.map(({ planned, source, cells }) => [
      { ...planned, cells: cells.map(essenceOf) },
      source.replaceAll('\r', ''),
    ]),
  );
  const plan: RunPlan = {
    format: 1,
    kind: 'plan',
    hash: digestOf([hash, judge?.model]),
    evals: evals.map(({ planned }) => planned),
  };
  if (countAttempts(plan) > MOST_ATTEMPTS)
    throw new UsageError(
      `The plan has more than ${formatNumber(MOST_ATTEMPTS)} attempts, which is our limit.`,
      'Lower the runs.',
    );
  return { project, selection, evals, plan, judge, overrides };
}
