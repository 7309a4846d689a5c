import type { Writable } from 'node:stream';
import type { Reply } from '../protocol/types.js';

const MAX_UNREAD = 64 * 2 ** 20;
/** About what Node holds for a write beside its text, so that many tiny messages count too. */
const WRITE_COST = 256;

export const UNREAD_BY_APP: Reply = { kind: 'oversized', detail: 'the app left more than 64 MiB unread' };

/** Counts what has been written to an app's streams and has not left this process. */
export class Backlog {
  private readonly sizes = new Map<Writable, number>();
  private total = 0;

  /** `onFull` is told once the stream with the most unread has been destroyed to make room. */
  constructor(private readonly onFull: () => void) {}

  write(stream: Writable, text: string): void {
    if (this.total > MAX_UNREAD) this.dropFullest();
    if (stream.destroyed || stream.writableEnded) return;
    if (!this.sizes.has(stream)) {
      this.sizes.set(stream, 0);
      stream.once('close', () => this.forget(stream));
    }
    const cost = Buffer.byteLength(text) + WRITE_COST;
    this.count(stream, cost);
    stream.write(text, () => this.count(stream, -cost));
  }

  private count(stream: Writable, change: number): void {
    const size = this.sizes.get(stream);
    if (size === undefined) return;
    this.sizes.set(stream, size + change);
    this.total += change;
  }

  private forget(stream: Writable): void {
    this.total -= this.sizes.get(stream) ?? 0;
    this.sizes.delete(stream);
  }

  private dropFullest(): void {
    const [stream] = [...this.sizes].reduce((most, other) => (other[1] > most[1] ? other : most));
    this.forget(stream);
    stream.destroy();
    this.onFull();
  }
}
