import { existsSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { UsageError } from '../base/errors.js';
import { readData } from '../base/files.js';
import { mapStrings } from '../base/json.js';
import { listOf } from '../base/text.js';
import type { Rule } from '../grade/rules/core/rule.js';
import { expandVariables, type Scope } from '../mcp/target/config-variables.js';
import { checkedUrl, parseTarget, sampleTarget, type Target } from '../mcp/target/target.js';
import type { Config, ConfigTarget } from './schema.js';

export const CONFIG_NAMES: string[] = ['ts', 'mts', 'js', 'mjs', 'yaml', 'yml', 'json'].map(
  (extension) => `mcp-assay.config.${extension}`,
);

export interface LoadedConfig {
  config: Config;
  /** `null` when there is no config file. */
  path: string | null;
}

/** Reads the config at `path`, or else the one in `folder`, if there is one. */
export async function loadConfig(path?: string, folder = '.'): Promise<LoadedConfig> {
  const found = path ? [path] : CONFIG_NAMES.map((name) => join(folder, name)).filter(existsSync);
  if (found.length > 1)
    throw new UsageError(`There are several configs here: ${listOf(found, 4)}.`, 'Keep one, or choose with --config.');
  const [file] = found;
  if (file === undefined) return { config: {}, path: null };
  const data = /\.[cm]?[jt]s$/.test(file) ? await defaultExportOf(file, 'defineConfig') : await readData(file);
  return { config: (await import('./schema.js')).checkConfig(data, file), path: file };
}

/** The rule, or the list of rules, that a file exports. */
export async function loadRules(path: string): Promise<Rule[]> {
  return (await import('./schema.js')).checkRules(await defaultExportOf(path, 'defineRule'), path);
}

async function defaultExportOf(path: string, definer: string): Promise<unknown> {
  const exported = await (await import('./module.js')).runModule(path);
  if (Object.hasOwn(exported, 'default')) return exported.default;
  throw new UsageError(`${path} has no default export.`, `End it with: export default ${definer}({ … })`);
}

/** The target that a config names. Its paths are relative to the config, and `${NAME}` reads the environment. */
export async function targetOfConfig(
  written: ConfigTarget,
  path: string,
  variables: Record<string, string> = {},
): Promise<Target> {
  const workspace = dirname(resolve(path));
  const scope: Scope = { path, workspace, variables: { ...process.env, ...variables }, filled: {} };
  const expanded = mapStrings(
    written,
    (text) => expandVariables(text, scope),
    (key) => key,
  );
  const target = await targetIn(workspace, expanded, variables);
  return { ...target, filled: { ...scope.filled, ...target.filled } };
}

async function targetIn(workspace: string, target: ConfigTarget, variables: Record<string, string>): Promise<Target> {
  if (typeof target === 'string') {
    const parsed = parseTarget(target);
    if (parsed.kind === 'file') return { ...parsed, path: resolve(workspace, parsed.path) };
    return parsed.kind === 'stdio' ? { ...parsed, cwd: workspace } : parsed;
  }
  if ('sample' in target) return sampleTarget(target.bugs);
  if ('url' in target)
    return { ...target, kind: 'url', url: checkedUrl(target.url), ...(target.start && { cwd: workspace }) };
  if ('command' in target) return { ...target, kind: 'stdio', cwd: resolve(workspace, target.cwd ?? '.') };
  const { readAppConfig } = await import('../mcp/target/app-config.js');
  return readAppConfig(resolve(workspace, target.mcpConfig), { server: target.server, variables });
}
