import { isObject, type Json, objectOr, textOf } from '../../../base/json.js';
import { excerpt } from '../../../base/text.js';
import { defineRule, eachCall } from '../core/rule.js';

/** The fields that each kind of content block must have. */
const BLOCK_FIELDS = new Map([
  ['text', ['text']],
  ['image', ['data', 'mimeType']],
  ['audio', ['data', 'mimeType']],
  ['resource_link', ['uri', 'name']],
  ['resource', []],
]);

function blockFault(block: Json): string | null {
  const fields = objectOr(block);
  const needed = BLOCK_FIELDS.get(textOf(fields.type));
  if (!needed) return 'a content block of no known type';
  const missing = needed.find((name) => typeof fields[name] !== 'string');
  return missing ? `a ${fields.type} block whose "${missing}" is not a string` : null;
}

function resultFault(result: Json): string | null {
  if (!isObject(result)) return 'a result that is not an object';
  const { content, structuredContent, isError } = result;
  if (isError !== undefined && typeof isError !== 'boolean') return 'an isError that is not true or false';
  if (content === undefined) return structuredContent === undefined ? 'a result with no "content"' : null;
  return Array.isArray(content)
    ? (content.map(blockFault).find(Boolean) ?? null)
    : 'a "content" that is not a list of blocks';
}

export const replyMalformed = defineRule({
  id: 'reply-malformed',
  severity: 'error',
  needs: 'calls',
  part: 'calls',
  summary:
    'The result of a call does not have the shape that MCP defines. Clients turn it into a protocol error, or show the model nothing.',
  fix: 'Return {"content": [{"type": "text", "text": "…"}]}, with any data serialised into the text.',
  clients: ['apps built on the official SDKs'],
  check: eachCall(({ call: { reply }, reading }) => {
    if (reply.kind === 'http' && reading.status === 'broken')
      return { message: 'returns an HTTP success with no JSON-RPC reply in it.', evidence: excerpt(reading.text) };
    if (reply.kind !== 'result' || reading.status === 'needs-client') return null;
    const fault = resultFault(reply.result);
    return fault
      ? { cause: fault, message: `returns ${fault}.`, evidence: excerpt(JSON.stringify(reply.result)) }
      : null;
  }),
});
