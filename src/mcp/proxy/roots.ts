import { type JsonObject, objectOr } from '../../base/json.js';
import { CAPABILITIES_KEY } from '../protocol/versions.js';

/** The message without the client's offer of roots, or the same object if it makes none. */
export function withoutRoots(message: JsonObject): JsonObject {
  const params = objectOr(message.params);
  const meta = objectOr(params._meta);
  const isHandshake = message.method === 'initialize';
  const { roots, ...others } = objectOr(isHandshake ? params.capabilities : meta[CAPABILITIES_KEY]);
  if (roots === undefined) return message;
  const change = isHandshake ? { capabilities: others } : { _meta: { ...meta, [CAPABILITIES_KEY]: others } };
  return { ...message, params: { ...params, ...change } };
}
