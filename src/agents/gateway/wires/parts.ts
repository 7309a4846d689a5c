import { arrayOr, type Json, type JsonObject, objectOr, parseJson, stringOr } from '../../../base/json.js';
import { sseEvent } from '../../../base/loopback.js';
import type { HeardUsage, Message, OfferedTool, Part } from './types.js';

export const objectsIn = (list: Json | undefined): JsonObject[] => arrayOr(list).map(objectOr);
export const textPart = (text: Json | undefined): Part => ({ type: 'text', text: stringOr(text, '') });

const MEDIA_TYPE = /image|audio|file|document/;

/** Content as three of the APIs write it: a string, or blocks of text and media. `other` reads any further kind. */
export function contentParts(content: Json | undefined, other: (block: JsonObject) => Part[] = () => []): Part[] {
  if (typeof content === 'string') return [textPart(content)];
  return objectsIn(content).flatMap((block) => {
    const text = block.text ?? block.refusal;
    if (typeof text === 'string') return [textPart(text)];
    return MEDIA_TYPE.test(stringOr(block.type, '')) ? [{ type: 'media' }] : other(block);
  });
}

export function resultPart(
  id: Json | undefined,
  content: Json | undefined,
  isError = false,
  loaded: string[] = [],
): Part {
  const parts = contentParts(content);
  const text = parts.flatMap((part) => (part.type === 'text' ? part.text : [])).join('\n');
  return {
    type: 'result',
    id: stringOr(id, null),
    text,
    media: parts.filter(({ type }) => type === 'media').length,
    isError,
    ...(loaded.length > 0 && { loaded }),
  };
}

export function callPart(id: Json | undefined, name: Json | undefined, input: Json | undefined): Part {
  return {
    type: 'call',
    id: stringOr(id, null),
    name: stringOr(name, ''),
    input: (typeof input === 'string' ? parseJson(input) : undefined) ?? input ?? null,
  };
}

export function speakerOf(role: Json | undefined): Message['role'] {
  if (role === 'assistant' || role === 'model') return 'model';
  return role === 'system' || role === 'developer' ? 'system' : 'user';
}

export function functionTool(definition: JsonObject, schema: Json | undefined): OfferedTool {
  return {
    name: stringOr(definition.name, stringOr(definition.type, '')),
    kind: 'function',
    description: stringOr(definition.description, ''),
    schema: schema ?? null,
    deferred: definition.defer_loading === true,
  };
}

/** An event whose name repeats its `type`. */
export const typedEvent = (event: JsonObject): string => sseEvent(JSON.stringify(event), String(event.type));

export const countOr = (value: Json | undefined): number =>
  typeof value === 'number' && value > 0 && value <= Number.MAX_SAFE_INTEGER ? value : 0;

/** The cached part of the input, as both of OpenAI's APIs count it. */
export function cacheCounts(details: Json | undefined): Pick<HeardUsage, 'cacheReadTokens' | 'cacheWriteTokens'> {
  const { cached_tokens, cache_write_tokens } = objectOr(details);
  return { cacheReadTokens: countOr(cached_tokens), cacheWriteTokens: countOr(cache_write_tokens) };
}

/** Some APIs count reasoning beside the output, and then only the total has it. */
export const outputCount = (output: Json | undefined, input: Json | undefined, total: Json | undefined): number =>
  Math.max(countOr(output), countOr(total) - countOr(input));

/** The last of these values that is a word. */
export const lastWord = (values: (Json | undefined)[]): string | null =>
  values.filter((value) => typeof value === 'string').findLast(Boolean) ?? null;
