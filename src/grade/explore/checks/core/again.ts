import { uniqueBy } from '../../../../base/lists.js';
import type { Call } from '../../../evidence/types.js';
import { type Caller, type CallRequest, isBroken } from '../../calls/caller.js';
import type { Read } from './define.js';

const MAX_MS = 10_000;
const CANDIDATES = 3;

export const requestOf = ({ tool, call }: Read): CallRequest => ({
  tool,
  purpose: 'probe',
  draft: call,
  repeatable: true,
});

/** Makes a read again, if it may still be made. It is not recorded. */
export async function again(caller: Caller, read: Read): Promise<Call | null> {
  if (!(await caller.isReadyFor(requestOf(read)))) return null;
  const call = await caller.exchange(requestOf(read));
  if (isBroken(call.reply)) caller.markStale();
  return call;
}

/** Several, since a call may have seemed slow only by waiting for another. */
export const slowReads = (reads: Read[], leastMs: number): Read[] =>
  uniqueBy(
    reads.filter(({ call }) => call.milliseconds >= leastMs && call.milliseconds <= MAX_MS),
    ({ tool }) => tool,
  ).slice(0, CANDIDATES);

/** A read that may be sent past the caller. Overrides would not be applied to it, so with them there is none. */
export async function rawRead(caller: Caller, reads: Read[]): Promise<Read | undefined> {
  const read = caller.connection.interceptor ? undefined : reads.at(-1);
  return read && (await caller.isReadyFor(requestOf(read))) ? read : undefined;
}
