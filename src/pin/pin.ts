import { ServerError } from '../base/errors.js';
import { gather } from '../grade/explore/gather.js';
import type { ConnectOptions } from '../mcp/client/connect.js';
import { hasFeatures } from '../mcp/client/features.js';
import { type Target, toTarget } from '../mcp/target/target.js';
import { type Diff, diffLocks } from './diff.js';
import { lockOf } from './lock.js';
import type { Lock } from './types.js';

async function readLock(target: Target | string, options: ConnectOptions): Promise<Lock> {
  return lockOf((await gather(toTarget(target), options)).listing);
}

/** The lock of a server or a saved listing. `saveLock` writes it. */
export async function pin(target: Target | string, options: ConnectOptions = {}): Promise<Lock> {
  const lock = await readLock(target, options);
  if (lock.tools.length > 0 || hasFeatures(lock)) return lock;
  throw new ServerError(
    'The server lists no tools, so there is nothing to pin.',
    'Check its flags, and pass the variables that it needs with --env.',
  );
}

/** What changed between any two locks, saved listings or servers. */
export async function diff(
  before: Target | string,
  after: Target | string,
  options: ConnectOptions = {},
): Promise<Diff> {
  // One at a time, since two builds of a server may want the same port or file.
  return diffLocks(await readLock(before, options), await readLock(after, options));
}
