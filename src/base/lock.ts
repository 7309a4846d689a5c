import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { codeOf, UsageError } from './errors.js';
import { keepOutOfGit, statePath } from './state-folder.js';
import { cannotWrite } from './write.js';

/** A holder renews its lock. That of a killed one lapses after this long, so a newcomer waits a little longer. */
const STALE_MS = 5000;
const RETRIES = { forever: true, maxRetryTime: STALE_MS + 1500, minTimeout: 20, maxTimeout: 250, randomize: true };

/** Runs `work` while no other process may write to the folder. */
export async function withLock<T>(directory: string, cure: string, work: () => Promise<T>): Promise<T> {
  // Loaded late, since it listens for signals from then on.
  const { lock } = await import('proper-lockfile');
  let release: () => Promise<void>;
  try {
    mkdirSync(directory, { recursive: true });
    // A lock lapses too while a laptop sleeps, which is no reason to end a run.
    const options = { stale: STALE_MS, retries: RETRIES, onCompromised: (): void => {} };
    release = await lock(directory, { ...options, lockfilePath: join(directory, '.lock') });
  } catch (error) {
    throw codeOf(error) === 'ELOCKED' ? new UsageError(`${directory} is in use.`, cure) : cannotWrite(directory, error);
  }
  return work().finally(() => release().catch(() => {}));
}

/** Runs `work` once no other process is changing the files of the project in `folder`. */
export async function exclusively<T>(folder: string, work: () => Promise<T>): Promise<T> {
  keepOutOfGit(folder);
  return withLock(statePath(folder, 'editing'), 'Try again when that command has ended.', work);
}
