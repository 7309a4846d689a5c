import type { JsonObject } from '../../base/json.js';
import type { Reply } from '../protocol/types.js';

export type Ask = (method: string, params: JsonObject, inputSchema?: JsonObject) => Promise<Reply>;

/** Stands between a client and a server, and answers some requests with requests of its own. */
export interface Interceptor {
  greet(result: JsonObject): JsonObject;
  handles(method: string): boolean;
  answer(method: string, params: JsonObject, ask: Ask): Promise<Reply>;
}
