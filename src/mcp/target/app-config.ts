import { homedir } from 'node:os';
import { basename, dirname, resolve } from 'node:path';
import { parse as parseDotenv } from 'dotenv';
import { UsageError } from '../../base/errors.js';
import { readData, readText } from '../../base/files.js';
import { arrayOr, isObject, type Json, type JsonObject, objectOr, stringOr } from '../../base/json.js';
import { didYouMean, listOf } from '../../base/text.js';
import { type ConfiguredServer, serversIn } from './app-servers.js';
import { fillValue } from './app-values.js';
import { expandVariables, type Scope } from './config-variables.js';
import { checkedUrl, type OAuthOptions, type ServerTarget, type StdioTarget, type UrlTarget } from './target.js';

/** Folders that hold an app's config and sit at the root of the project that it is for. */
const APP_FOLDERS = ['.vscode', '.cursor', '.gemini', '.codex', '.claude', '.opencode', '.pi'];
/** Where OpenCode, pi and VS Code keep the config that serves every project. */
const USER_FOLDER = /[\\/](\.config[\\/]opencode|\.pi[\\/]agent|Code[^\\/]*[\\/]User)$/;

export interface AppConfigOptions {
  /** Needed when the file has several servers. */
  server?: string;
  /** Values for the file's variables, looked up before the environment. */
  variables?: Record<string, string>;
}

/** One server from the config of Claude Desktop, Claude Code, Cursor, VS Code, Codex, OpenCode, Gemini CLI or pi. */
export async function readAppConfig(
  path: string,
  { server, variables = {} }: AppConfigOptions = {},
): Promise<ServerTarget> {
  const [alias, chosen] = chooseServer(path, serversIn(objectOr(await readData(path)), path), server);
  const { entry } = chosen;
  const filled = {};
  const scope: Scope = { path, workspace: workspaceOf(path), variables: { ...process.env, ...variables }, filled };
  if (entry.command !== undefined) return { ...stdioTarget(chosen, scope), alias, filled };
  const url = entry.httpUrl ?? entry.url ?? entry.serverUrl;
  if (typeof url === 'string') return { ...urlTarget(url, chosen, scope), alias, filled };
  throw new UsageError(`The server ${alias} in ${path} has neither a command nor a url.`, 'Add one of them.');
}

function workspaceOf(path: string): string {
  const folder = dirname(resolve(path));
  const project = APP_FOLDERS.includes(basename(folder)) ? dirname(folder) : folder;
  // The user's own file serves whichever project is open.
  return project === homedir() || USER_FOLDER.test(folder) ? process.cwd() : project;
}

function chooseServer(
  path: string,
  servers: Map<string, ConfiguredServer>,
  wanted: string | undefined,
): [string, ConfiguredServer] {
  const names = [...servers.keys()];
  const all = listOf(names, 50);
  if (names.length === 0) {
    throw new UsageError(
      `${path} has no MCP servers.`,
      'They are looked for under mcpServers, servers, mcp_servers and mcp.',
    );
  }
  const [first, ...others] = [...servers].filter(([name, { isOff }]) =>
    wanted === undefined ? !isOff : name === wanted,
  );
  if (first && others.length === 0) return first;
  if (wanted !== undefined)
    throw new UsageError(`${path} has no server named ${wanted}.`, `${didYouMean(wanted, names)}It has ${all}.`);
  if (!first)
    throw new UsageError(`${path} has switched off ${all}.`, 'To use one anyway, name it with --server NAME.');
  throw new UsageError(`${path} has ${names.length} servers: ${all}.`, 'Choose one with --server NAME.');
}

function fillAll(
  entry: JsonObject,
  keys: string[],
  path: string,
  fill: (text: string) => string,
): Record<string, string> {
  const key = keys.find((one) => (entry[one] ?? null) !== null);
  if (key === undefined) return {};
  const entries = Object.entries(objectOr(entry[key])).filter(([, value]) => value !== null);
  const [nested] = entries.find(([, value]) => typeof value === 'object') ?? [];
  if (nested !== undefined)
    throw new UsageError(`"${key}.${nested}" in ${path} is not a text.`, 'Put its value in quotes.');
  if (!isObject(entry[key]) && String(entry[key]) !== '')
    throw new UsageError(`"${key}" in ${path} does not map names to values.`, 'Write it as { "NAME": "value" }.');
  return Object.fromEntries(entries.map(([name, value]) => [name, fill(String(value))]));
}

function stdioTarget({ entry, dialect }: ConfiguredServer, scope: Scope): StdioTarget {
  const { path, workspace } = scope;
  if (entry.args !== undefined && !Array.isArray(entry.args)) {
    throw new UsageError(`"args" in ${path} is not a list.`, 'Write it as ["first", "second"].');
  }
  const word = (value: Json, deferred?: string[]): string =>
    fillValue(dialect, String(value), 'word', { ...scope, deferred });
  const envFile = entry.envFile ? parseDotenv(readText(resolve(workspace, word(entry.envFile)))) : {};
  // Codex passes on the variables that `env_vars` names.
  const passed = arrayOr(entry.env_vars).flatMap((item) => {
    const name = String(isObject(item) ? item.name : item);
    const value = scope.variables[name];
    return value === undefined ? [] : [[name, value]];
  });
  const env: Record<string, string> = {
    ...(dialect === 'claude-code' ? { CLAUDE_PROJECT_DIR: workspace } : {}),
    ...envFile,
    ...Object.fromEntries(passed),
    ...fillAll(entry, ['env', 'environment'], path, (text) => fillValue(dialect, text, 'env', scope)),
  };
  const words = [entry.command ?? '', arrayOr(entry.args)].flat();
  const [command = '', ...args] = words.map((value, index) => word(value, index > 0 ? Object.keys(env) : []));
  if (command === '')
    throw new UsageError(`"command" in ${path} is empty.`, 'Name the program that starts the server.');
  return { kind: 'stdio', command, args, env, cwd: resolve(workspace, word(entry.cwd ?? '.')) };
}

function urlTarget(written: string, { entry, dialect }: ConfiguredServer, scope: Scope): UrlTarget {
  const fill = (text: string): string => fillValue(dialect, text, 'setting', scope);
  const url = fill(written);
  const [, scheme] = /^(wss?|unix|pipe):/i.exec(url) ?? [];
  if (scheme)
    throw new UsageError(
      `${scope.path} reaches the server over ${scheme}:, which is not supported.`,
      'Give its HTTP address or its command instead.',
    );
  const headers = fillAll(entry, ['headers', 'http_headers'], scope.path, fill);
  for (const [name, variable] of Object.entries(objectOr(entry.env_http_headers))) {
    const value = scope.variables[String(variable)];
    if (value) headers[name] = value;
  }
  if (entry.bearer_token_env_var)
    headers.Authorization = expandVariables(`Bearer \${${entry.bearer_token_env_var}}`, scope);
  const transport = entry.type === 'sse' ? 'sse' : undefined;
  return { kind: 'url', url: checkedUrl(url), transport, headers, oauth: oauthOf(entry, fill) };
}

function oauthOf(entry: JsonObject, fill: (text: string) => string): OAuthOptions | undefined {
  // Cursor has its client under `auth`, and Codex its scopes beside `oauth`.
  const given = objectOr(entry.auth).CLIENT_ID ? entry.auth : (entry.oauth ?? (entry.scopes && {}));
  if (!isObject(given) || given.enabled === false) return undefined;
  const scopes = given.scope ?? given.scopes ?? entry.scopes;
  const [clientId, clientSecret, scope] = [
    given.clientId ?? given.client_id ?? given.CLIENT_ID,
    given.clientSecret ?? given.client_secret ?? given.CLIENT_SECRET,
    Array.isArray(scopes) ? scopes.join(' ') : scopes,
  ].map((value) => fill(stringOr(value, '')) || undefined);
  const port = typeof given.callbackPort === 'number' ? given.callbackPort : undefined;
  return { browser: true, clientId, clientSecret, scope, port };
}
