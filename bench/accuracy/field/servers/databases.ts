import { join } from 'node:path';
import { KUBECONFIG, KUBECTL, KUBERNETES } from '../backends/kubernetes.js';
import { MONGODB, MONGODB_URL } from '../backends/mongodb.js';
import { POSTGRES, POSTGRES_URL } from '../backends/postgres.js';
import { REDIS, REDIS_URL } from '../backends/redis.js';
import { REST, REST_SPEC_URL, REST_URL } from '../backends/rest.js';
import { SQLITE, SQLITE_FILE, SQLITE_PACKAGE } from '../backends/sqlite.js';
import { bin, folderOf, install } from '../install.js';
import { NODE_22, npm } from '../packages.js';
import { exec } from '../processes.js';
import type { FieldServer, Package } from '../types.js';

/** Its addon would be downloaded by an install script. It is compiled against conda-forge's Node and SQLite. */
function withSqliteAddon(server: Package): Package {
  return {
    ...server,
    needs: [...server.needs, 'python3', 'make', 'g++'],
    async install(folder) {
      await Promise.all([server.install(folder), install(NODE_22), install(SQLITE_PACKAGE)]);
      const gyp = join(folderOf(NODE_22), 'lib/node_modules/npm/node_modules/node-gyp/bin/node-gyp.js');
      const args = [gyp, 'rebuild', `--nodedir=${folderOf(NODE_22)}`, `--sqlite=${folderOf(SQLITE_PACKAGE)}`];
      // This Node keeps uv.h apart from its own headers, where node-gyp does not look.
      const env = { CPATH: join(folderOf(NODE_22), 'include') };
      await exec(bin(NODE_22, 'node'), args, { cwd: join(folder, 'node_modules/sqlite3'), env });
    },
  };
}

const GO_KUBERNETES = 'kubernetes-mcp-server-linux-amd64';

export const DATABASE_SERVERS: FieldServer[] = [
  {
    name: 'server-postgres',
    packages: [npm('@modelcontextprotocol/server-postgres@0.6.2')],
    backends: [POSTGRES],
    command: ['mcp-server-postgres', POSTGRES_URL],
  },
  {
    name: 'mcp-server-kubernetes',
    packages: [npm('mcp-server-kubernetes@4.1.7'), NODE_22, KUBECTL],
    backends: [KUBERNETES],
    command: ['mcp-server-kubernetes'],
    env: { KUBECONFIG },
  },
  {
    name: 'kubernetes-mcp-server',
    packages: [{ ...npm(`${GO_KUBERNETES}@0.0.67`), bin: `node_modules/${GO_KUBERNETES}/bin` }],
    backends: [KUBERNETES],
    command: [GO_KUBERNETES, '--kubeconfig', KUBECONFIG],
  },
  {
    name: 'dbhub',
    packages: [npm('@bytebase/dbhub@1.4.0'), NODE_22],
    backends: [POSTGRES],
    command: ['dbhub', '--transport', 'stdio', '--dsn', `${POSTGRES_URL}?sslmode=disable`],
  },
  {
    name: 'henkey-postgres',
    packages: [npm('@henkey/postgres-mcp-server@1.0.7')],
    backends: [POSTGRES],
    command: ['postgres-mcp', '--connection-string', POSTGRES_URL],
  },
  {
    name: 'mongodb-mcp-server',
    packages: [npm('mongodb-mcp-server@3.0.4', '--omit=optional'), NODE_22],
    backends: [MONGODB],
    command: ['mongodb-mcp-server'],
    env: {
      MDB_MCP_CONNECTION_STRING: MONGODB_URL,
      // These would look for other hosts, or for Docker.
      MDB_MCP_TELEMETRY: 'disabled',
      MDB_MCP_DISABLED_TOOLS: 'atlas,atlas-local,assistant',
    },
  },
  {
    name: 'mcp-mongo-server',
    packages: [npm('mcp-mongo-server@3.0.1'), NODE_22],
    backends: [MONGODB],
    command: ['mcp-mongo-server', `${MONGODB_URL}/shop`],
  },
  {
    name: 'server-redis',
    packages: [npm('@modelcontextprotocol/server-redis@2025.4.25')],
    backends: [REDIS],
    command: ['mcp-server-redis', REDIS_URL],
  },
  {
    name: 'mcp-sqlite',
    packages: [withSqliteAddon(npm('mcp-sqlite@1.0.9')), NODE_22],
    backends: [SQLITE],
    command: ['mcp-sqlite-server', SQLITE_FILE],
  },
  {
    name: 'openapi-mcp-server',
    packages: [npm('@ivotoby/openapi-mcp-server@1.16.1')],
    backends: [REST],
    command: ['openapi-mcp-server', '--api-base-url', REST_URL, '--openapi-spec', REST_SPEC_URL],
  },
];
