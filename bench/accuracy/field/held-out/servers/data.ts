import { POSTGRES } from '../../backends/postgres.js';
import { REDIS } from '../../backends/redis.js';
import { pypi } from '../../packages.js';
import type { FieldServer } from '../../types.js';
import {
  addLibraryToPostgres,
  addLibraryToRedis,
  DUCKDB,
  DUCKDB_FILE,
  LIBRARY_REDIS_URL,
  LIBRARY_SQLITE,
  LIBRARY_SQLITE_FILE,
  MOTHERDUCK,
} from '../backends/databases.js';
import { PROMETHEUS, PROMETHEUS_ADDRESS } from '../backends/prometheus.js';
import { crate, FASTMCP, MCP_1 } from '../packages.js';

/** No back end checks it. It is given as users give theirs. */
const PASSWORD = 'dummy-pass-5d1c9e77';

export const DATA_SERVERS: FieldServer[] = [
  {
    name: 'redis-mcp-server',
    packages: [pypi('redis-mcp-server==0.5.1', MCP_1)],
    backends: [REDIS],
    setUp: addLibraryToRedis,
    command: ['redis-mcp-server', '--url', LIBRARY_REDIS_URL],
  },
  {
    name: 'mcp-server-motherduck',
    packages: [MOTHERDUCK],
    backends: [DUCKDB],
    command: ['mcp-server-motherduck', '--db-path', DUCKDB_FILE],
  },
  {
    name: 'mcp-server-sqlite',
    packages: [pypi('mcp-server-sqlite==2025.4.25', MCP_1)],
    backends: [LIBRARY_SQLITE],
    command: ['mcp-server-sqlite', '--db-path', LIBRARY_SQLITE_FILE],
  },
  {
    name: 'mcp-alchemy',
    packages: [pypi('mcp-alchemy==2026.10.15.202659', 'psycopg2-binary==2.9.13', 'mcp==2.3.0')],
    backends: [POSTGRES],
    setUp: addLibraryToPostgres,
    command: ['mcp-alchemy'],
    env: { DB_URL: `postgresql+psycopg2://postgres:${PASSWORD}@127.0.0.1/library` },
  },
  {
    name: 'database-mcp',
    packages: [crate('database-mcp@0.7.0')],
    backends: [POSTGRES],
    setUp: addLibraryToPostgres,
    command: [
      'database-mcp',
      'stdio',
      '--db-backend=postgres',
      '--db-host=127.0.0.1',
      '--db-user=postgres',
      '--db-name=library',
    ],
  },
  {
    name: 'prometheus-mcp-server',
    packages: [pypi('prometheus-mcp-server==1.6.2', ...FASTMCP)],
    backends: [PROMETHEUS],
    command: ['prometheus-mcp-server'],
    env: { PROMETHEUS_URL: `http://reader:${PASSWORD}@${PROMETHEUS_ADDRESS}` },
  },
];
