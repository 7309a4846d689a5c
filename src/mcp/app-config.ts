import { homedir } from 'node:os';
import { basename, dirname, resolve } from 'node:path';
import { parse as parseDotenv } from 'dotenv';
import { UsageError } from '../base/errors.js';
import { readData, readText } from '../base/files.js';
import { arrayOr, isObject, type Json, type JsonObject, objectOr, stringOr } from '../base/json.js';
import { didYouMean, listOf } from '../base/text.js';
import { expandVariables, type Scope } from './config-variables.js';
import { checkedUrl, type OAuthOptions, type ServerTarget, type StdioTarget, type UrlTarget } from './target.js';

/** Folders that hold an app's config and sit at the root of the project that it is for. */
const APP_FOLDERS = ['.vscode', '.cursor', '.gemini', '.codex', '.claude', '.opencode'];

export interface AppConfigOptions {
  /** Needed when the file has several servers. */
  server?: string;
  /** Values for the file's variables, looked up before the environment. */
  variables?: Record<string, string>;
}

/** One server from the config of Claude Desktop, Claude Code, Cursor, VS Code, Codex, OpenCode or Gemini CLI. */
export async function readAppConfig(
  path: string,
  { server, variables = {} }: AppConfigOptions = {},
): Promise<ServerTarget> {
  const servers = serversIn(objectOr(await readData(path)));
  const alias = chooseServer(path, [...servers.keys()], server);
  const entry = objectOr(servers.get(alias));
  const folder = dirname(resolve(path));
  const project = APP_FOLDERS.includes(basename(folder)) ? dirname(folder) : folder;
  // A file in the home folder serves whichever project is open.
  const workspace = project === homedir() ? process.cwd() : project;
  const scope: Scope = {
    path,
    workspace,
    variables: { ...process.env, ...variables },
    bare: /settings\.json$/.test(path),
  };
  if (entry.command !== undefined) return { ...stdioTarget(entry, scope, path), alias };
  const url = entry.httpUrl ?? entry.url ?? entry.serverUrl;
  if (typeof url === 'string') return { ...urlTarget(url, entry, scope), alias };
  throw new UsageError(`The server ${alias} in ${path} has neither a command nor a url.`, 'Add one of them.');
}

export function serversIn(config: JsonObject): Map<string, Json | undefined> {
  // Claude Code keeps each project's servers under the project's path.
  const project = objectOr(objectOr(config.projects)[process.cwd()]);
  const mcp = objectOr(config.mcp);
  const isServer = (entry: unknown): boolean => isObject(entry) && ('command' in entry || 'url' in entry);
  const openCode = Object.entries(mcp).filter(([, entry]) => isServer(entry));
  const blocks = [config.servers, mcp.servers, config.mcp_servers, config.mcpServers, project.mcpServers];
  return new Map([...openCode, ...blocks.flatMap((block) => Object.entries(objectOr(block)))]);
}

function chooseServer(path: string, names: string[], wanted: string | undefined): string {
  const all = listOf(names, 50);
  const [first] = names;
  if (first === undefined) {
    throw new UsageError(
      `${path} has no MCP servers.`,
      'They are looked for under mcpServers, servers, mcp_servers and mcp.',
    );
  }
  if (wanted === undefined) {
    if (names.length === 1) return first;
    throw new UsageError(`${path} has ${names.length} servers: ${all}.`, 'Choose one with --server NAME.');
  }
  if (names.includes(wanted)) return wanted;
  throw new UsageError(`${path} has no server named ${wanted}.`, `${didYouMean(wanted, names)}It has ${all}.`);
}

function expandAll(values: Json | undefined, scope: Scope): Record<string, string> {
  const entries = Object.entries(objectOr(values)).filter(([, value]) => value !== null);
  return Object.fromEntries(entries.map(([name, value]) => [name, expandVariables(String(value), scope)]));
}

function stdioTarget(entry: JsonObject, scope: Scope, path: string): StdioTarget {
  if (entry.args !== undefined && !Array.isArray(entry.args)) {
    throw new UsageError(`"args" in ${path} is not a list.`, 'Write it as ["first", "second"].');
  }
  const expand = (value: Json): string => expandVariables(String(value), scope);
  const [command = '', ...args] = [entry.command ?? '', arrayOr(entry.args)].flat().map(expand);
  if (command === '')
    throw new UsageError(`"command" in ${path} is empty.`, 'Name the program that starts the server.');
  const envFile = entry.envFile ? parseDotenv(readText(resolve(scope.workspace, expand(entry.envFile)))) : {};
  // Codex passes on the variables that `env_vars` names.
  const passed = arrayOr(entry.env_vars).flatMap((item) => {
    const name = String(isObject(item) ? item.name : item);
    const value = scope.variables[name];
    return value === undefined ? [] : [[name, value]];
  });
  const own = expandAll(entry.env ?? entry.environment, { ...scope, bare: true });
  const cwd = resolve(scope.workspace, expand(entry.cwd ?? '.'));
  return { kind: 'stdio', command, args, env: { ...envFile, ...Object.fromEntries(passed), ...own }, cwd };
}

function urlTarget(url: string, entry: JsonObject, scope: Scope): UrlTarget {
  const headers = expandAll(entry.headers ?? entry.http_headers, scope);
  for (const [name, variable] of Object.entries(objectOr(entry.env_http_headers))) {
    const value = scope.variables[String(variable)];
    if (value) headers[name] = value;
  }
  if (entry.bearer_token_env_var)
    headers.Authorization = expandVariables(`Bearer \${${entry.bearer_token_env_var}}`, scope);
  const transport = entry.type === 'sse' ? 'sse' : undefined;
  return {
    kind: 'url',
    url: checkedUrl(expandVariables(url, scope)),
    transport,
    headers,
    oauth: oauthOf(entry, scope),
  };
}

function oauthOf(entry: JsonObject, scope: Scope): OAuthOptions | undefined {
  const oauth = objectOr(entry.oauth);
  const [clientId, clientSecret] = [oauth.clientId ?? oauth.client_id, oauth.clientSecret].map((value) =>
    typeof value === 'string' ? expandVariables(value, scope) : undefined,
  );
  if (!clientId) return undefined;
  const scopes = stringOr(oauth.scope ?? oauth.scopes, arrayOr(oauth.scopes).join(' '));
  const port = typeof oauth.callbackPort === 'number' ? oauth.callbackPort : undefined;
  return { browser: true, clientId, clientSecret, scope: scopes || undefined, port };
}
