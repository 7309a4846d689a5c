import type { Json } from '../../base/json.js';

export interface Listing {
  protocolVersion: string | null;
  serverInfo: Json;
  capabilities: Json;
  instructions: string | null;
  /** Exactly as sent, broken entries included. */
  tools: Json[];
}

export interface HttpFailure {
  status: number;
  /** The seconds of its `Retry-After` header. */
  retryAfter?: number;
}

export type Reply =
  | { kind: 'result'; result: Json }
  | ({ kind: 'error'; error: Json } & Partial<HttpFailure>)
  /** An HTTP response that held no JSON-RPC reply. */
  | ({ kind: 'http'; body: string } & HttpFailure)
  /** `progressing` is set when the server was still reporting progress. */
  | { kind: 'timeout'; seconds: number; progressing?: boolean }
  /** The process exited, or the connection broke. */
  | { kind: 'closed'; detail: string; stderr: string[] }
  /** The message was past one of our limits, and was dropped. A `flood` is too many messages, not too large a one. */
  | { kind: 'oversized'; detail: string; flood?: boolean };
