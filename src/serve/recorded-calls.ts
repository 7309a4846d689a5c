import { checkedLines } from '../base/checked.js';
import { UsageError } from '../base/errors.js';
import { type JsonObject, objectOr, textOf } from '../base/json.js';
import { loadEvidence } from '../grade/evidence/stored.js';
import { replyOf } from '../mcp/client/rpc.js';
import { idKey, isReply, messagesIn } from '../mcp/proxy/messages.js';
import type { RecordedCall } from '../mcp/proxy/mocks.js';
import { recordedMessageSchema } from '../mcp/proxy/recorded-message.js';

/** The calls in a recording, or in saved evidence. */
export async function readRecordedCalls(path: string): Promise<(RecordedCall & { connection?: string })[]> {
  const lines = checkedLines(recordedMessageSchema, path);
  const asked = new Map<string, JsonObject>();
  const recorded = lines.flatMap(({ connection, from, message }) =>
    messagesIn(message).flatMap((one) => {
      const key = `${connection} ${idKey(one.id)}`;
      if (one.method === 'tools/call') asked.set(key, objectOr(one.params));
      const params = from === 'server' && isReply(one) ? asked.get(key) : undefined;
      return params
        ? [{ tool: textOf(params.name), arguments: objectOr(params.arguments), reply: replyOf(one), connection }]
        : [];
    }),
  );
  const calls = lines.length > 0 ? recorded : (await loadEvidence(path)).calls;
  if (!calls?.length) throw new UsageError(`${path} holds no calls.`, 'Make it with serve --record or test --save.');
  return calls;
}
