import { existsSync } from 'node:fs';
import { basename, dirname, join, resolve, sep } from 'node:path';
import { arrayOr, isObject, type Json, type JsonObject, objectOr } from '../../base/json.js';

/** Whose rules an entry follows. Claude Desktop, Cursor, VS Code and unknown apps are `other`. */
export type ConfigDialect = 'claude-code' | 'codex' | 'opencode' | 'gemini-cli' | 'pi' | 'other';

export interface ConfiguredServer {
  entry: JsonObject;
  dialect: ConfigDialect;
  /** Whether the app would leave it unstarted. */
  isOff: boolean;
}

/** Several apps keep their servers under `mcpServers`, so only the file's name tells them apart. */
function dialectOfFile(path: string): ConfigDialect {
  if (['.mcp.json', '.claude.json'].includes(basename(path))) return 'claude-code';
  if (/[\\/]\.pi([\\/]agent)?$/.test(dirname(resolve(path)))) return 'pi';
  return /[\\/](\.gemini|gemini-?cli)[\\/]settings\.json$/i.test(resolve(path)) ? 'gemini-cli' : 'other';
}

function repositoryOf(folder: string): string | null {
  if (existsSync(join(folder, '.git'))) return folder;
  return dirname(folder) === folder ? null : repositoryOf(dirname(folder));
}

/** Claude Code files a project under the root of its repository, or else under the folder that it runs in. */
function currentProject(projects: JsonObject): JsonObject {
  const at = (folder: string): Json | undefined => projects[folder] ?? projects[folder.replaceAll(sep, '/')];
  return objectOr(at(repositoryOf(process.cwd()) ?? process.cwd()) ?? at(process.cwd()));
}

/** The servers of an app's config, by name. */
export function serversIn(config: JsonObject, path: string): Map<string, ConfiguredServer> {
  const project = currentProject(objectOr(config.projects));
  const mcp = objectOr(config.mcp);
  const isServer = (entry: unknown): boolean => isObject(entry) && ('command' in entry || 'url' in entry);
  const blocks: [Json | undefined, ConfigDialect][] = [
    [Object.fromEntries(Object.entries(mcp).filter(([, entry]) => isServer(entry))), 'opencode'],
    [config.servers, 'other'],
    [mcp.servers, 'other'],
    [config.mcp_servers, 'codex'],
    [config.mcpServers, dialectOfFile(path)],
    [project.mcpServers, 'claude-code'],
  ];
  const [allowed, excluded] = [
    arrayOr(mcp.allowed),
    [...arrayOr(mcp.excluded), ...arrayOr(project.disabledMcpServers)],
  ];
  const servers = new Map<string, ConfiguredServer>();
  for (const [block, dialect] of blocks) {
    for (const [name, value] of Object.entries(objectOr(block))) {
      const entry = objectOr(value);
      const isBarred = excluded.includes(name) || (allowed.length > 0 && !allowed.includes(name));
      servers.set(name, { entry, dialect, isOff: isBarred || entry.enabled === false || entry.disabled === true });
    }
  }
  return servers;
}
