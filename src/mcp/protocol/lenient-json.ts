import { type Json, objectOr, parseAnyDepth } from '../../base/json.js';

/** Python's encoder writes NaN and Infinity, and no other parser reads them. */
export const parseAsFinite = (text: string): Json | undefined =>
  parseAnyDepth(text.replace(/(?<=[:,[] ?)(NaN|-?Infinity)(?= ?[,\]}])/g, 'null'));

/** Where a message begins that a log line with no newline has glued itself to. 0 if there is none. */
export const gluedStart = (text: string): number => text.slice(1).search(/\{\s*"(jsonrpc|result|error|id|method)"/) + 1;

/** The request that a text seems to answer, though it cannot be read as it is. */
export function answeredId(text: string): Json | undefined {
  const message = objectOr(parseAsFinite(text) ?? parseAsFinite(text.slice(gluedStart(text))));
  const isReply = ('result' in message || 'error' in message) && typeof message.id !== 'object';
  return isReply ? message.id : undefined;
}
