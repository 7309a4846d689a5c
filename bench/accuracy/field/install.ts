import { existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { CACHE } from './paths.js';
import type { Package } from './types.js';

export const folderOf = ({ id }: Package): string => join(CACHE, 'packages', id.replace(/[^\w.+-]+/g, '_'));
export const binFolder = (one: Package): string => join(folderOf(one), one.bin);
export const bin = (one: Package, program: string): string => join(binFolder(one), program);

const markerOf = (one: Package): string => join(folderOf(one), '.installed');
export const isInstalled = (one: Package): boolean => existsSync(markerOf(one));

function isAbandoned(lock: string): boolean {
  try {
    const pid = readFileSync(lock, 'utf8');
    return pid !== '' && !existsSync(`/proc/${pid}`);
  } catch {
    return false;
  }
}

/** Two benchmarks can share a cache, as when releases are compared. */
async function acquire(lock: string): Promise<void> {
  mkdirSync(dirname(lock), { recursive: true });
  for (;;) {
    try {
      return writeFileSync(lock, String(process.pid), { flag: 'wx' });
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== 'EEXIST') throw error;
      if (isAbandoned(lock)) rmSync(lock, { force: true });
      await sleep(500);
    }
  }
}

/** A venv or a conda prefix cannot be moved into place, so a marker that is written last shows a whole install. */
export async function install(one: Package): Promise<void> {
  if (isInstalled(one)) return;
  const folder = folderOf(one);
  const lock = `${folder}.lock`;
  await acquire(lock);
  try {
    if (isInstalled(one)) return;
    rmSync(folder, { recursive: true, force: true });
    await one.install(folder);
    writeFileSync(markerOf(one), '');
  } finally {
    rmSync(lock, { force: true });
  }
}
