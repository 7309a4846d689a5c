import { join } from 'node:path';
import { psql } from '../../backends/postgres.js';
import { REDIS, REDIS_URL } from '../../backends/redis.js';
import { snapshotDump } from '../../backends/sql.js';
import { SQLITE_PACKAGE } from '../../backends/sqlite.js';
import { snapshotFiles } from '../../files.js';
import { bin } from '../../install.js';
import { pypi } from '../../packages.js';
import { dataFolder } from '../../paths.js';
import { exec } from '../../processes.js';
import type { Backend, Package } from '../../types.js';
import { FASTMCP } from '../packages.js';
import { WRITE_DUCKDB } from '../seeds/documents.js';
import { BOOKS, LOANS, librarySql } from '../seeds/library.js';

export const LIBRARY_SQLITE_FILE: string = join(dataFolder('library-sqlite'), 'library.db');

const sqlite = (input: string): Promise<string> =>
  exec(bin(SQLITE_PACKAGE, 'sqlite3'), ['-bail', LIBRARY_SQLITE_FILE], { input });

export const LIBRARY_SQLITE: Backend = {
  name: 'library-sqlite',
  packages: [SQLITE_PACKAGE],
  async seed() {
    await sqlite(librarySql());
  },
  snapshot: async () => snapshotDump(await sqlite('.dump')),
};

/** The file is written by the DuckDB that will read it. */
export const MOTHERDUCK: Package = pypi('mcp-server-motherduck==1.1.0', ...FASTMCP);
export const DUCKDB_FILE: string = join(dataFolder('duckdb'), 'library.duckdb');

export const DUCKDB: Backend = {
  name: 'duckdb',
  packages: [MOTHERDUCK],
  async seed() {
    await exec(bin(MOTHERDUCK, 'python'), ['-c', WRITE_DUCKDB, DUCKDB_FILE], { input: librarySql() });
  },
  // The server opens it read-only, so not a byte should change.
  snapshot: async () => snapshotFiles(dataFolder('duckdb')),
};

/** Adds a second database to the running Postgres. */
export async function addLibraryToPostgres(): Promise<void> {
  await psql('postgres', 'CREATE DATABASE library');
  await psql('library', `${librarySql()} ANALYZE;`);
}

/** Database 1 of the running Redis, with every core type. */
export const LIBRARY_REDIS_URL: string = `${REDIS_URL}/1`;

export async function addLibraryToRedis(): Promise<void> {
  const commands: unknown[][] = [
    ...BOOKS.map((book) => ['HSET', `book:${book.id}`, ...Object.entries(book).flat()]),
    ...LOANS.map(({ id, status }) => ['SET', `loan:${id}:status`, status]),
    ['RPUSH', 'loans:recent', ...LOANS.slice(-40).map(({ id }) => id)],
    ['SADD', 'genres', ...new Set(BOOKS.map(({ genre }) => genre))],
    ['ZADD', 'books:by-price', ...BOOKS.slice(0, 50).flatMap(({ id, price }) => [price, `book:${id}`])],
    ...LOANS.slice(0, 20).map(({ id, member }) => ['XADD', 'loans:events', `${id}-0`, 'member', member]),
  ];
  const input = commands.map((words) => `${words.map((word) => JSON.stringify(word)).join(' ')}\r\n`).join('');
  const [redis] = REDIS.packages;
  if (!redis) throw new Error('The Redis back end has no package.');
  await exec(bin(redis, 'redis-cli'), ['-e', '-u', LIBRARY_REDIS_URL, '--pipe'], { input });
}
