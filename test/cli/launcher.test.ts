import { cpSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { ROOT, start } from '../support/cli.js';
import { folder, listing, tool } from '../support/fixtures.js';

it('writes its code cache after a lint, and replaces one that V8 rejects', async () => {
  const root = folder({ 'package.json': { version: '1.0.0' } });
  const dist = join(root, 'dist');
  cpSync(join(ROOT, 'dist'), dist, { recursive: true, filter: (path) => !/\.cache$|types$/.test(path) });
  const run = async (...args) => (await start(process.execPath, [join(dist, 'cli.cjs'), ...args]).done).code;
  const caches = () => readdirSync(dist).filter((name) => name.endsWith('.cache'));
  const { path } = listing([tool('list_notes')]);

  expect([await run('--help'), caches()]).toEqual([0, []]);
  expect([await run('lint', path), caches().length]).toEqual([0, 1]);
  const cache = join(dist, caches()[0]);
  writeFileSync(cache, 'not a cache');
  expect(await run('lint', path)).toBe(0);
  expect(readFileSync(cache).length).toBeGreaterThan(100_000);
});
