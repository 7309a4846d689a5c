import { join } from 'node:path';
import { bin } from '../install.js';
import { conda } from '../packages.js';
import { dataFolder } from '../paths.js';
import { exec } from '../processes.js';
import type { Backend, Package } from '../types.js';
import { shopSql, snapshotDump } from './sql.js';

export const SQLITE_PACKAGE: Package = conda('sqlite=3.53.4');
export const SQLITE_FILE: string = join(dataFolder('sqlite'), 'shop.db');

const sqlite = (input: string): Promise<string> =>
  exec(bin(SQLITE_PACKAGE, 'sqlite3'), ['-bail', SQLITE_FILE], { input });

export const SQLITE: Backend = {
  name: 'sqlite',
  packages: [SQLITE_PACKAGE],
  async seed() {
    await sqlite(shopSql('INTEGER PRIMARY KEY', 'TEXT'));
  },
  snapshot: async () => snapshotDump(await sqlite('.dump')),
};
