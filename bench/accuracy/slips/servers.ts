import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { IN_VIEW, named } from '../field/catalogue.js';
import { folderOf } from '../field/install.js';
import { npm, pypi } from '../field/packages.js';
import { PROJECT } from '../field/paths.js';
import type { FieldServer } from '../field/types.js';
import * as data from './data.js';

/** Its first package holds the source that is changed. */
export interface SlipServer extends FieldServer {
  /** The folder that the files of its slips are relative to. It exists once the server is installed. */
  source(installed: string): string;
  /** The grader was not tuned on it, and its slips were written without sight of the grader. */
  unseen?: true;
}

/** The Python servers were written for release 1 of the SDK, and not all of them say so. */
const PYTHON_SDK = 'mcp==1.30.0';

function nodeModules(name: string): SlipServer['source'] {
  return (installed) => join(installed, 'node_modules', name);
}

function sitePackages(name: string): SlipServer['source'] {
  return (installed) => {
    const [python = ''] = readdirSync(join(installed, 'lib'));
    return join(installed, 'lib', python, 'site-packages', name);
  };
}

export const SLIP_SERVERS: SlipServer[] = [
  {
    name: 'server-memory',
    packages: [npm('@modelcontextprotocol/server-memory@2026.8.31')],
    source: nodeModules('@modelcontextprotocol/server-memory'),
    setUp: data.graph,
    command: ['mcp-server-memory'],
    env: { MEMORY_FILE_PATH: data.GRAPH_FILE },
  },
  {
    name: 'server-filesystem',
    packages: [npm('@modelcontextprotocol/server-filesystem@2026.8.31')],
    source: nodeModules('@modelcontextprotocol/server-filesystem'),
    command: ['mcp-server-filesystem', PROJECT],
  },
  { ...named(IN_VIEW, 'mcp-sqlite'), source: nodeModules('mcp-sqlite') },
  { ...named(IN_VIEW, 'mcp-server-git'), source: sitePackages('mcp_server_git') },
  {
    name: 'todo-mcp-server-kit',
    packages: [pypi('todo-mcp-server-kit==0.2.0', PYTHON_SDK)],
    source: sitePackages('todo_mcp'),
    setUp: data.todos,
    command: ['todo-mcp-server', '--project-root', PROJECT],
  },
  {
    name: 'mcp-personal-assistant',
    packages: [pypi('mcp-personal-assistant==0.2.2', PYTHON_SDK)],
    source: sitePackages('src'),
    setUp: data.assistant,
    command: ['mcp-personal-assistant'],
    env: { MCP_LOCAL_DATABASE_PATH: data.ASSISTANT_FILE },
  },
  {
    name: 'mcp-taskmanager',
    unseen: true,
    packages: [npm('@kazuph/mcp-taskmanager@1.1.1')],
    source: nodeModules('@kazuph/mcp-taskmanager'),
    setUp: data.requests,
    command: ['mcp-taskmanager'],
    env: { TASK_MANAGER_FILE_PATH: data.REQUESTS_FILE },
  },
  {
    name: 'todo-txt-mcp',
    unseen: true,
    packages: [pypi('todo-txt-mcp==1.0.2', PYTHON_SDK)],
    source: sitePackages('todo_txt_mcp'),
    setUp: data.todoTxt,
    command: ['todo-txt-mcp', data.TODO_TXT_FILE],
    // By default, the first write moves every completed todo to a file that no tool reads.
    env: { TODO_MCP_AUTO_ARCHIVE: 'false' },
  },
  {
    name: 'finamatik-ops-mcp',
    unseen: true,
    packages: [pypi('finamatik-ops-mcp==0.1.1', PYTHON_SDK)],
    source: sitePackages('finamatik_ops_mcp'),
    setUp: data.operations,
    command: ['finamatik-ops-mcp'],
    env: { OPS_MCP_DB: data.OPERATIONS_FILE },
  },
];

export function sourceOf(server: SlipServer): string {
  const [own] = server.packages;
  if (!own) throw new Error(`${server.name} has no package.`);
  return server.source(folderOf(own));
}
