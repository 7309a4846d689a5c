import { isObject, type Json } from '../../../base/json.js';
import { excerpt } from '../../../base/text.js';
import { describeFault, officialFault } from '../../../mcp/protocol/official-schemas.js';
import { defineRule, eachCall } from '../core/rule.js';

function resultFault(result: Json, version: string | null): string | null {
  if (!isObject(result)) return 'a result that is not an object';
  if (result.content === undefined && result.structuredContent === undefined) return 'a result with no "content"';
  const fault = officialFault('tools/call', result, version);
  return fault && describeFault(fault);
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
  check: eachCall(({ call: { reply }, reading }, { evidence }) => {
    if (reply.kind === 'http' && reading.status === 'broken')
      return { message: 'returns an HTTP success with no JSON-RPC reply in it.', evidence: excerpt(reading.text) };
    if (reply.kind !== 'result' || reading.status === 'needs-client') return null;
    const fault = resultFault(reply.result, evidence.listing.protocolVersion);
    return fault
      ? {
          cause: fault.replace(/\.\d+/g, ''),
          message: `returns ${fault}.`,
          evidence: excerpt(JSON.stringify(reply.result)),
        }
      : null;
  }),
});
