import { type Json, type JsonObject, objectOr } from '../../base/json.js';
import { idKey, isReply } from './messages.js';

const SUBSCRIPTION_KEY = 'io.modelcontextprotocol/subscriptionId';

export const progressTokenOf = ({ params }: JsonObject): Json | undefined =>
  objectOr(objectOr(params)._meta).progressToken;

/** The names that a client chose for its request. Another client may choose the same. */
export function identifiersOf(request: JsonObject): string[] {
  const token = progressTokenOf(request);
  return [`id ${idKey(request.id)}`, ...(token === undefined ? [] : [`token ${idKey(token)}`])];
}

const withMeta = (body: JsonObject, change: JsonObject): JsonObject => ({
  ...body,
  _meta: { ...objectOr(body._meta), ...change },
});

/** The request with `alias` as its ID and as any progress token. */
export function underAlias(request: JsonObject, alias: string): JsonObject {
  if (progressTokenOf(request) === undefined) return { ...request, id: alias };
  return { ...request, id: alias, params: withMeta(objectOr(request.params), { progressToken: alias }) };
}

export const subscriptionOf = (body: Json | undefined): Json | undefined =>
  objectOr(objectOr(body)._meta)[SUBSCRIPTION_KEY];

/** A message about `request`, in the names that its client chose. */
export function withoutAlias(message: JsonObject, request: JsonObject): JsonObject {
  const restored: JsonObject = isReply(message) ? { ...message, id: request.id } : { ...message };
  for (const part of ['params', 'result'])
    if (subscriptionOf(message[part]) !== undefined)
      restored[part] = withMeta(objectOr(message[part]), { [SUBSCRIPTION_KEY]: request.id });
  const params = objectOr(restored.params);
  if (message.method === 'notifications/cancelled') restored.params = { ...params, requestId: request.id };
  if (message.method === 'notifications/progress')
    restored.params = { ...params, progressToken: progressTokenOf(request) };
  return restored;
}
