import { setTimeout as sleep } from 'node:timers/promises';
import { GATEWAY_STATUSES, statusOf } from '../protocol/reply.js';
import type { Reply } from '../protocol/types.js';

/** Enough for a limit that is counted by the minute. A longer wait is not begun. */
const LONGEST_WAIT_SECONDS = 65;
const TOTAL_WAIT_SECONDS = 600;
/** With no `Retry-After`, the waits double from one second, which makes a minute in all. */
const MAX_WAITS = 6;
/** Before each new try of a request whose reply was lost on the way. */
export const RESEND_DELAYS_MS: number[] = [100, 500];

export const retryAfterOf = (reply: Reply): number | undefined =>
  'retryAfter' in reply ? reply.retryAfter : undefined;

/** Whether a reply was lost on the way, or replaced by a gateway's own. The server may have acted all the same. */
export const isLostOnTheWay = (reply: Reply): boolean =>
  reply.kind === 'closed' || GATEWAY_STATUSES.includes(statusOf(reply) ?? 0);

/** Sends a request again where HTTP says to, or where that can do no harm. */
export class Retrier {
  /** In all. It is no part of a server's latency. */
  waitedMs = 0;
  onWait: (seconds: number) => void = () => {};
  /** Whether the latest request was last answered with 429. */
  wasLimited = false;
  private hasGivenUp = false;
  private readonly ended = new AbortController();

  async send(attempt: () => Promise<Reply>, isIdempotent: boolean): Promise<Reply> {
    let reply = await this.waitOut(attempt);
    for (const delay of isIdempotent ? RESEND_DELAYS_MS : []) {
      if (!isLostOnTheWay(reply) || !(await this.pause(delay))) break;
      reply = await this.waitOut(attempt);
    }
    return reply;
  }

  abort(): void {
    this.ended.abort();
  }

  /** A request that got 429 was not carried out, so any may be sent again. */
  private async waitOut(attempt: () => Promise<Reply>): Promise<Reply> {
    for (let waits = 0; ; waits++) {
      const reply = await attempt();
      this.wasLimited = statusOf(reply) === 429;
      if (!this.wasLimited || this.hasGivenUp) return reply;
      const seconds = Math.max(retryAfterOf(reply) ?? 2 ** waits, 1);
      this.hasGivenUp = waits === MAX_WAITS;
      if (this.hasGivenUp || !(await this.wait(seconds))) return reply;
    }
  }

  /** Resolves to whether the wait was within our limits, and was sat out. */
  async wait(seconds: number): Promise<boolean> {
    if (seconds > LONGEST_WAIT_SECONDS || this.waitedMs / 1000 + seconds > TOTAL_WAIT_SECONDS) return false;
    this.onWait(seconds);
    return this.pause(seconds * 1000);
  }

  private pause(milliseconds: number): Promise<boolean> {
    this.waitedMs += milliseconds;
    return sleep(milliseconds, true, { signal: this.ended.signal }).catch(() => false);
  }
}
