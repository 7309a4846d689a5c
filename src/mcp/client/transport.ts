import type { JsonObject } from '../../base/json.js';
import type { HttpFailure, Reply } from '../protocol/types.js';

export const MAX_MESSAGE_BYTES: number = 64 * 2 ** 20;
export const TOO_LARGE: Reply = { kind: 'oversized', detail: 'a message of more than 64 MiB' };

export interface TransportEvents {
  /** One line or event, not yet parsed. `failure` is set when it came in an HTTP error, and `isGarbled` when its bytes were not UTF-8. */
  onText(text: string, failure?: HttpFailure, isGarbled?: boolean): void;
  /** No more messages will come. `reply` answers every request that is still waiting. */
  onEnd(reply: Reply): void;
  onStderr?(line: string): void;
}

export interface SendOptions {
  signal: AbortSignal;
  headers?: Record<string, string>;
  /** The message as its sender wrote it, to be sent in place of our own serialisation. */
  text?: string;
}

/** Carries text to and from a server, and leaves judging it to others. */
export interface Transport {
  readonly kind: 'stdio' | 'http' | 'sse';
  /** How often an expired session has been replaced. */
  readonly renewals?: number;
  /** The header that names the session, if there is one. */
  readonly session?: Record<string, string>;
  /** Resolves to a reply only when the transport knows that the server's own will not come. */
  send(message: JsonObject, options: SendOptions): Promise<Reply | undefined>;
  /** Opens the stream for what no request asked for, where the transport keeps that apart. */
  listen?(): Promise<void>;
  /** Ends politely. Resolves to whether the server's process went by itself, or `null` if that was not seen. */
  close(graceSeconds?: number): Promise<boolean | null>;
  /** Ends at once. */
  abort(): Promise<void>;
  /** The last lines of the server's stderr. */
  stderr(): string[];
}

export type TransportFactory = (events: TransportEvents) => Transport;
