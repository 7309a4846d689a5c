import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { codeOf, UsageError } from './errors.js';
import { keepOutOfGit, statePath } from './state-folder.js';
import { cannotWrite } from './write.js';

/** A holder renews its lock. That of a killed one lapses after this long, so a newcomer waits a little longer. */
const STALE_MS = 5000;
const RETRIES = { forever: true, maxRetryTime: STALE_MS + 1500, minTimeout: 20, maxTimeout: 250, randomize: true };

/** Runs `work` while no other process may write to the folder. `lost` aborts if one took over while this one was suspended. */
export async function withLock<T>(
  directory: string,
  cure: string,
  work: (lost: AbortSignal) => Promise<T>,
): Promise<T> {
  // Loaded late, since it listens for signals from then on.
  const { lock } = await import('proper-lockfile');
  const lost = new AbortController();
  let release: () => Promise<void>;
  try {
    mkdirSync(directory, { recursive: true });
    const onCompromised = (): void => lost.abort(new UsageError(`Another process has taken ${directory} over.`, cure));
    const options = { stale: STALE_MS, retries: RETRIES, onCompromised };
    release = await lock(directory, { ...options, lockfilePath: join(directory, '.lock') });
  } catch (error) {
    throw codeOf(error) === 'ELOCKED' ? new UsageError(`${directory} is in use.`, cure) : cannotWrite(directory, error);
  }
  return work(lost.signal).finally(() => release().catch(() => {}));
}

/** Runs `work` once no other process is changing the files of the project in `folder`. */
export async function exclusively<T>(folder: string, work: () => Promise<T>): Promise<T> {
  keepOutOfGit(folder);
  return withLock(statePath(folder, 'editing'), 'Try again when that command has ended.', work);
}
