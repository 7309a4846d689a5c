import { isObject, type Json, type JsonObject, objectOr, stringOr } from '../../base/json.js';
import { INTERNAL_ERROR } from '../protocol/error-codes.js';

/** The messages in a value: itself, or the members of a batch. */
export const messagesIn = (value: Json | undefined): JsonObject[] => [value].flat().filter(isObject);

export const isRequest = ({ id, method }: JsonObject): boolean => typeof method === 'string' && id !== undefined;
export const isReply = ({ id, method }: JsonObject): boolean => method === undefined && id !== undefined;

/** Some servers answer the ID 1 as "1", and clients put up with it. */
export const idKey = (id: Json | undefined): string => (typeof id === 'object' ? JSON.stringify(id) : String(id));

/** Go's JSON decoder, for one, matches keys whatever their case. */
export const foldedKey = (key: string): string => key.toUpperCase().toLowerCase();

/** Whether a lenient server could find a call, or arguments, in this message that we do not see. */
export function mayHideCall(message: JsonObject): boolean {
  const misspells = (value: Json | undefined, names: string[]): boolean =>
    Object.keys(objectOr(value)).some((key) => !names.includes(key) && names.includes(foldedKey(key)));
  if (misspells(message, ['method', 'params'])) return true;
  if (message.method !== 'tools/call') return false;
  return misspells(message.params, ['name', 'arguments']) || !isObject(objectOr(message.params).arguments ?? {});
}

/** In JSON a raw line break is only ever padding. */
export const oneLine = (text: string): string => text.replace(/[\r\n]+/g, ' ');

export const errorReply = (id: Json | undefined, code: number, message: string): JsonObject => ({
  jsonrpc: '2.0',
  id: id ?? null,
  error: { code, message },
});

/** The error that the proxy makes up when the server gave no reply that it could pass on. */
export const noReplyError = (id: Json | undefined, reason: string): JsonObject => ({
  jsonrpc: '2.0',
  id: id ?? null,
  error: { code: INTERNAL_ERROR, message: `mcp-assay got no reply: ${reason}`, data: { noReply: reason } },
});

/** Why there was no reply, if `error` is one of those. */
export const noReplyReason = (error: Json): string | null => stringOr(objectOr(objectOr(error).data).noReply, null);
