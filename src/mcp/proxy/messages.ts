import { isObject, type Json, type JsonObject, objectOr } from '../../base/json.js';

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

/** Opens the error that the proxy makes up when HTTP brought no reply. */
export const NO_REPLY = 'mcp-assay got no reply: ';
