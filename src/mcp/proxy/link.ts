import type { Json, JsonObject } from '../../base/json.js';
import type { TransportEvents } from '../client/transport.js';
import type { Answer } from '../protocol/responder.js';
import type { Tool } from '../protocol/tool.js';
import type { ProxiedCall } from './policy.js';

/** One client's way to the server. */
export interface Link {
  /** Whether `send` can do with the called tool's schema. */
  readonly needsSchemas?: boolean;
  /** Resolves when the next message may follow. `inputSchema` is that of the tool being called. */
  send(text: string, value: Json | undefined, inputSchema?: JsonObject): Promise<void>;
  close(): Promise<unknown>;
  abort(): Promise<void>;
}

export interface LinkEvents extends TransportEvents {
  /** A link that makes calls of its own for the client's `request` asks before each. An answer takes the call's place. */
  onMappedCall?(request: JsonObject, call: ProxiedCall, tools: Tool[]): Promise<Answer | null>;
}

export type Upstream = (events: LinkEvents) => Link;
