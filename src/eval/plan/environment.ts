import { existsSync } from 'node:fs';
import { join } from 'node:path';
import {
  type Environment,
  type EnvironmentSpec,
  layered,
  type McpServer,
  type Secret,
} from '../../agents/specs/environment.js';
import { checked } from '../../base/checked.js';
import { UsageError } from '../../base/errors.js';
import { targetOfConfig } from '../../config/load.js';
import { parseTarget, type Target } from '../../mcp/target/target.js';
import { environmentSchema } from '../authoring/schemas.js';
import type { EvalProject, ResolvedEnvironment, Selection, Server } from './types.js';

async function targetFor(given: Target | string | undefined, project: EvalProject): Promise<Target> {
  const { config, configPath, variables, target } = project;
  if (given !== undefined) return typeof given === 'string' ? parseTarget(given) : given;
  if (target) return target;
  if (config.target !== undefined && configPath !== null) return targetOfConfig(config.target, configPath, variables);
  throw new UsageError(
    'No server is given.',
    'Add a target to the jobs file or the config, or pass --target "node server.js".',
  );
}

export async function serversOf(
  { mcp = {}, mode }: EnvironmentSpec,
  project: EvalProject,
  selection: Selection,
): Promise<Record<string, Server>> {
  const resolved = async (server: McpServer): Promise<Server> => ({
    ...server,
    ...(server.kind === 'target' ? { target: await targetFor(server.target, project) } : {}),
    mode: selection.mode ?? server.mode ?? mode ?? project.config.mode ?? 'read-only',
  });
  return Object.fromEntries(
    await Promise.all(Object.entries(mcp).map(async ([name, server]) => [name, await resolved(server)])),
  );
}

function requireSound({ name, files = {}, skills = [], env = {}, servers }: ResolvedEnvironment): void {
  const recordings = Object.values(servers).map(({ recording }) => recording);
  const paths = [...Object.values(files), ...recordings].flatMap((one) => (typeof one === 'object' ? one.path : []));
  const missing = [...paths, ...skills.map(({ path }) => join(path, 'SKILL.md'))].find((path) => !existsSync(path));
  if (missing)
    throw new UsageError(
      `The environment ${name} needs ${missing}, which does not exist.`,
      'A path is read from the file that names it.',
    );
  const [exposed] =
    Object.entries(env).find(([, value]) => typeof value === 'object' && value.hosts.length === 0) ?? [];
  if (exposed)
    throw new UsageError(
      `The environment ${name} would show the agent the secret ${exposed}.`,
      "Name the hosts that may get it: secret.fromEnv(NAME, { hosts: ['api.example.com'] }).",
    );
  const [bare] =
    Object.entries(servers).find(([, { mode, mocks, recording }]) => mode === 'mock' && !mocks?.length && !recording) ??
    [];
  if (bare)
    throw new UsageError(
      `The server ${bare} is to be mocked, and has no results to answer with.`,
      'Give it mocks, or a recording.',
    );
}

/** An environment on top of the config's own. */
export async function resolveEnvironment(
  environment: Environment,
  project: EvalProject,
  selection: Selection,
): Promise<ResolvedEnvironment & Pick<EnvironmentSpec, 'sandbox'>> {
  const { egress, sandbox, environment: base } = project.config;
  const specOf = ({ spec, name }: Environment): EnvironmentSpec =>
    checked(environmentSchema, spec, `The environment ${name}`, 'evals');
  const under = layered({ egress, sandbox }, base && base !== environment ? specOf(base) : {});
  const { mcp, ...spec } = layered(under, specOf(environment));
  const resolved = {
    ...spec,
    name: environment.name,
    servers: await serversOf({ mcp, mode: spec.mode }, project, selection),
  };
  requireSound(resolved);
  return resolved;
}

export interface PlacedSecret {
  /** Such as `mcp.docs.headers.Authorization`. */
  place: string;
  secret: Secret;
  /** Where the real value goes. Empty for a server's own process. */
  hosts: string[];
}

export function secretsIn({ env = {}, servers }: Pick<ResolvedEnvironment, 'env' | 'servers'>): PlacedSecret[] {
  const placed = (prefix: string, values: ResolvedEnvironment['env'] = {}, hosts?: string[]): PlacedSecret[] =>
    Object.entries(values).flatMap(([name, secret]) =>
      typeof secret === 'string' ? [] : { place: `${prefix}.${name}`, secret, hosts: hosts ?? secret.hosts },
    );
  const ofServers = Object.entries(servers).flatMap(([name, server]) => {
    if (server.kind === 'target') return [];
    return server.kind === 'stdio'
      ? placed(`mcp.${name}.env`, server.env)
      : placed(`mcp.${name}.headers`, server.headers, [new URL(server.url).host]);
  });
  return [...ofServers, ...placed('env', env)];
}

export const TEMPLATE_VARIABLE = /\$\{(\w+)\}/g;
export const variablesIn = ({ template }: Secret): string[] =>
  [...template.matchAll(TEMPLATE_VARIABLE)].map(([, name = '']) => name);
