import { formatNumber } from '../../base/text.js';
import type { Reply } from '../protocol/types.js';

const WINDOW_MS = 60_000;
/** Each request costs an answer, which over HTTP is a connection. */
const LIMITS = { requests: 1000, 'notifications or stray lines': 50_000 };

type Kind = keyof typeof LIMITS;

/** Counts what a server sends unasked, since its last reply and for a minute at most. */
export class FloodMeter {
  private counts: Partial<Record<Kind, number>> = {};
  private since: number | null = null;

  reset(): void {
    this.counts = {};
    this.since = null;
  }

  /** The reply that ends the connection, once there are too many. */
  count(kind: Kind): Reply | null {
    const now = performance.now();
    if (now - (this.since ?? now) > WINDOW_MS) this.reset();
    this.since ??= now;
    const count = (this.counts[kind] ?? 0) + 1;
    this.counts[kind] = count;
    if (count <= LIMITS[kind]) return null;
    const detail = `more than ${formatNumber(LIMITS[kind])} ${kind} in a minute with no reply`;
    return { kind: 'oversized', detail, flood: true };
  }
}
