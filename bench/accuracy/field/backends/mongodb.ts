import { rmSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { bin, folderOf } from '../install.js';
import { conda, npm } from '../packages.js';
import { dataFolder } from '../paths.js';
import { daemon } from '../processes.js';
import { shop } from '../shop.js';
import type { Backend, Snapshot, Stop } from '../types.js';

const PACKAGE = conda('mongodb=8.3.7');
// conda-forge's build has no shell, so the official driver is the client.
const DRIVER = npm('mongodb@6.20.0');
const FOLDER = dataFolder('mongodb');

export const MONGODB_URL = 'mongodb://127.0.0.1:27017';

interface Cursor<T> {
  toArray(): Promise<T[]>;
}

interface Client {
  db(name: string): {
    admin(): { listDatabases(): Promise<{ databases: { name: string }[] }> };
    listCollections(): Cursor<{ name: string }>;
    collection(name: string): {
      insertMany(documents: object[]): Promise<unknown>;
      find(): Cursor<{ _id: unknown }>;
      indexes(): Promise<{ name: string }[]>;
    };
  };
  close(): Promise<void>;
}

interface Driver {
  MongoClient: { connect(url: string): Promise<Client> };
  ObjectId: new (hex: string) => object;
}

const driver = (): Driver => createRequire(join(folderOf(DRIVER), 'package.json'))('mongodb');

async function connected<T>(work: (client: Client) => Promise<T>): Promise<T> {
  const client = await driver().MongoClient.connect(`${MONGODB_URL}/?serverSelectionTimeoutMS=2000`);
  return work(client).finally(() => client.close());
}

function start(): Promise<Stop> {
  const args = ['--dbpath', FOLDER, '--bind_ip', '127.0.0.1', '--nounixsocket', '--wiredTigerCacheSizeGB', '0.25'];
  return daemon(bin(PACKAGE, 'mongod'), args, () => connected(async () => {}));
}

async function snapshot(client: Client): Promise<Snapshot> {
  const records: Snapshot = {};
  const { databases } = await client.db('admin').admin().listDatabases();
  // These two hold the daemon's own log of starts and its sessions.
  for (const database of databases.filter(({ name }) => name !== 'local' && name !== 'config')) {
    for (const { name } of await client.db(database.name).listCollections().toArray()) {
      const [collection, path] = [client.db(database.name).collection(name), `${database.name}.${name}`];
      records[path] = '';
      // A view has no indexes.
      for (const index of await collection.indexes().catch(() => []))
        records[`${path} index ${index.name}`] = JSON.stringify(index);
      for (const one of await collection.find().toArray())
        records[`${path} ${JSON.stringify(one._id)}`] = JSON.stringify(one);
    }
  }
  return records;
}

export const MONGODB: Backend = {
  name: 'mongodb',
  packages: [PACKAGE, DRIVER],
  async seed() {
    const stop = await start();
    const { ObjectId } = driver();
    let count = 0;
    const documents = (rows: object[]): object[] =>
      rows.map((row) => ({ _id: new ObjectId(`65920080${(++count).toString(16).padStart(16, '0')}`), ...row }));
    await connected(async (client) => {
      for (const [table, rows] of Object.entries(shop()))
        await client.db('shop').collection(table).insertMany(documents(rows));
      const visits = ['/', '/cart', '/help'].map((page, index) => ({ page, views: 900 - index * 250 }));
      await client.db('analytics').collection('visits').insertMany(documents(visits));
    });
    await stop();
    // After a clean stop the journal is 200 MB of nothing, which each run would copy.
    rmSync(join(FOLDER, 'journal'), { recursive: true });
  },
  start,
  snapshot: () => connected(snapshot),
};
