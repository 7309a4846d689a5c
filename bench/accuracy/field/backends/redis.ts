import { bin } from '../install.js';
import { conda } from '../packages.js';
import { dataFolder } from '../paths.js';
import { daemon, exec } from '../processes.js';
import { type Row, shop } from '../shop.js';
import type { Backend, Stop } from '../types.js';

const PACKAGE = conda('redis-server=8.8.0');

export const REDIS_URL = 'redis://127.0.0.1:6379';

const SNAPSHOT = `
  local records = {}
  for database = 0, 15 do
    redis.call('SELECT', database)
    for _, key in ipairs(redis.call('KEYS', '*')) do
      records[database .. ' ' .. key] = redis.sha1hex(redis.call('DUMP', key)) .. redis.call('PEXPIRETIME', key)
    end
  end
  return cjson.encode(records)`;

const cli = (args: string[], input?: string): Promise<string> =>
  exec(bin(PACKAGE, 'redis-cli'), ['-e', '-u', REDIS_URL, ...args], { input });

function start(): Promise<Stop> {
  const args = ['--dir', dataFolder('redis'), '--bind', '127.0.0.1', '--save', ''];
  return daemon(bin(PACKAGE, 'redis-server'), args, () => cli(['DBSIZE']));
}

/** 3,902 keys: hashes, strings and a list. */
function commands(): Row[string][][] {
  const { customers, products, orders } = shop();
  return [
    ...customers.map((row) => ['HSET', `customer:${row.id}`, ...Object.entries(row).flat()]),
    ...products.map((row) => ['HSET', `product:${row.id}`, ...Object.entries(row).flat()]),
    ...orders.slice(0, 1500).map(({ id, status }) => ['SET', `order:${id}:status`, status ?? null]),
    ['RPUSH', 'orders:recent', ...orders.slice(-50).map(({ id }) => id)],
    ['SET', 'shop:currency', 'EUR'],
  ];
}

export const REDIS: Backend = {
  name: 'redis',
  packages: [PACKAGE],
  async seed() {
    const stop = await start();
    const lines = commands().map((words) => `${words.map((word) => JSON.stringify(word)).join(' ')}\r\n`);
    await cli(['--pipe'], lines.join(''));
    await cli(['SAVE']);
    await stop();
  },
  start,
  snapshot: async () => JSON.parse(await cli(['--raw', 'EVAL', SNAPSHOT, '0'])),
};
