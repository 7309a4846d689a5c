import { isObject, type Json, objectOr, parseJson } from '../../../base/json.js';
import { sum } from '../../../base/lists.js';
import { fit } from '../../../base/schema/fit.js';
import type { Secrets } from '../../../base/secrets/secrets.js';
import { readReply } from '../../../mcp/protocol/reply.js';
import type { Tool } from '../../../mcp/protocol/tool.js';
import type { Call } from '../../evidence/types.js';
import { replyTokens } from '../../infer/replies/tokens.js';

const LARGE = 100_000;
const EXCERPT = 20_000;
/** What each field of a record may keep, however little is left. */
const LEAST = 200;

/** About its length as JSON, without writing that out. */
function sizeOf(value: Json | undefined): number {
  if (typeof value === 'string') return value.length + 2;
  if (Array.isArray(value)) return sum(value.map(sizeOf)) + value.length;
  return isObject(value) ? sum(Object.entries(value).map(([key, inner]) => key.length + 4 + sizeOf(inner))) : 4;
}

function cutText(text: string, room: number): string {
  const data = /^\s*[[{]/.test(text) ? parseJson(text) : undefined;
  if (data !== undefined) return JSON.stringify(cut(data, room));
  const start = text.slice(0, room);
  const end = [start.lastIndexOf('\n'), start.lastIndexOf(' ')].find((at) => at > room / 2) ?? room;
  // A copy, since a slice would keep the whole text in memory.
  return Buffer.from(start.slice(0, end)).toString();
}

/** The same shape, with the end of each long list and text left out. */
function cut(value: Json, room: number): Json {
  if (sizeOf(value) <= room) return value;
  if (typeof value === 'string') return cutText(value, room);
  let left = room;
  const take = (inner: Json = null): Json => {
    const kept = cut(inner, Math.max(left, LEAST));
    left -= sizeOf(kept);
    return kept;
  };
  if (Array.isArray(value)) {
    const items: Json[] = [];
    for (const item of value) {
      if (items.length > 0 && sizeOf(item) > left) break;
      items.push(take(item));
    }
    return items;
  }
  const entries = Object.entries(objectOr(value)).slice(0, LEAST);
  return Object.fromEntries(entries.map(([key, inner]) => [key, take(inner)]));
}

/** A call as it is kept: with the measures and an excerpt of a large result, in place of the whole. */
export function abridged(call: Call, { outputSchema }: Tool, secrets: Secrets): Call {
  if (call.reply.kind !== 'result' || !isObject(call.reply.result)) return call;
  const characters = sizeOf(call.reply.result);
  if (characters <= LARGE) return call;
  const { structured } = readReply(call.reply);
  const fitted = outputSchema && structured !== undefined ? fit(outputSchema, structured) : null;
  const misfit = fitted?.verdict === 'misfit' && { path: fitted.path, keyword: fitted.keyword, reason: fitted.reason };
  // Half a secret could no longer be recognised.
  const { result } = call.leaks.length > 0 ? secrets.maskReply(call.reply) : call.reply;
  const halves = Object.entries(objectOr(result)).map(([key, half = null]) => [key, cut(half, EXCERPT)]);
  return {
    ...call,
    reply: { ...call.reply, result: Object.fromEntries(halves) },
    whole: { characters, tokens: replyTokens(call), ...(misfit && { misfit: secrets.maskAll(misfit) }) },
  };
}
