import { isLostOnTheWay } from '../../../mcp/client/retry.js';
import { readReply, statusOf } from '../../../mcp/protocol/reply.js';
import type { Call } from '../../evidence/types.js';
import { topicsOf } from '../../infer/replies/error-words.js';
import { succeeded } from '../../infer/replies/outcome.js';
import { type Caller, type CallRequest, isBroken, type Lane, needsRepeat } from './caller.js';

/** Ends a piece of work that met something which the other calls in flight may have caused. */
export class Disturbed extends Error {}

/** The lane of one piece of work among several. It blames nothing on the server. */
class SharedLane implements Lane {
  readonly isAlone = false;
  readonly calls: Call[] = [];
  sawBreak = false;

  constructor(private readonly caller: Caller) {}

  async call(request: CallRequest): Promise<Call | null> {
    const { caller } = this;
    if (!(await caller.isReadyFor(request))) return null;
    const call: Call = { ...(await caller.exchange(request)), overlapped: true };
    const { reply } = call;
    const [topic] = succeeded(call) ? [] : topicsOf(readReply(reply).text);
    this.sawBreak ||= isBroken(reply);
    const isStrained = topic === 'busy' || statusOf(reply) === 429 || isLostOnTheWay(reply);
    if (isStrained || caller.connection.retrier.waitedMs > 0) caller.concurrency = 1;
    const isUnexplained = call.purpose === 'probe' && !succeeded(call) && topic !== 'input' && topic !== 'not-found';
    const mayBeTheLoad = isStrained || isUnexplained || topic === 'set-up' || topic === 'bug';
    if (this.sawBreak || mayBeTheLoad || call.asked !== undefined || needsRepeat(call)) throw new Disturbed();
    this.calls.push(caller.kept(call, request.tool));
    return call;
  }
}

/**
 * Does the work for each item, several at once, and records the calls in the order of the items. Work that meets a
 * failure is done again alone, and after a crash all of it is. So `work` must only read, and change nothing but its result.
 */
export async function overlap<T, R>(
  caller: Caller,
  items: T[],
  work: (item: T, lane: Lane) => Promise<R>,
): Promise<R[]> {
  const done = new Map<number, { result: R; calls: Call[] }>();
  const results: R[] = [];
  try {
    // The first call of a run may set the server up, or change its tools.
    while (caller.calls.length === 0 && results.length < items.length)
      results.push(await work(items[results.length] as T, caller));
    const rest = items.slice(results.length);
    if (rest.length > 1 && caller.concurrency > 1 && (await caller.canOverlap())) {
      const queue = rest.entries();
      let sawBreak = false;
      const worker = async (): Promise<void> => {
        for (const [at, item] of queue) {
          if (caller.concurrency === 1) return;
          const lane = new SharedLane(caller);
          await work(item, lane).then(
            (result) => done.set(at, { result, calls: lane.calls }),
            (error) => (error instanceof Disturbed ? null : Promise.reject(error)),
          );
          sawBreak ||= lane.sawBreak;
        }
      };
      await Promise.all(Array.from({ length: Math.min(caller.concurrency, rest.length) }, worker));
      if (!(await caller.hasSurvived(sawBreak))) {
        caller.concurrency = 1;
        done.clear();
      }
    }
    for (const [at, item] of rest.entries()) {
      const finished = done.get(at);
      done.delete(at);
      caller.calls.push(...(finished?.calls ?? []));
      results.push(finished ? finished.result : await work(item, caller));
    }
    return results;
  } finally {
    // When the run is stopped, what was finished still counts.
    for (const [, { calls }] of [...done].sort(([a], [b]) => a - b)) caller.calls.push(...calls);
  }
}
