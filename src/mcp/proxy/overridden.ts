import { randomUUID } from 'node:crypto';
import { isObject, type Json, type JsonObject, objectOr, parseJson, textOf } from '../../base/json.js';
import { replyOf } from '../client/rpc.js';
import type { Ask } from '../overlay/interceptor.js';
import type { Overlay } from '../overlay/overlay.js';
import { INTERNAL_ERROR } from '../protocol/error-codes.js';
import { readReply } from '../protocol/reply.js';
import { replyTo } from '../protocol/responder.js';
import { toolsOf } from '../protocol/tool.js';
import type { Reply } from '../protocol/types.js';
import type { Upstream } from './link.js';
import { errorReply, idKey, isReply, isRequest, messagesIn } from './messages.js';

const GREETINGS: (Json | undefined)[] = ['initialize', 'server/discover'];
/** Stands for the server's ID of a call that has not been sent yet. */
const JUDGING = '';

function messageFor(id: Json | undefined, reply: Reply): JsonObject {
  if (reply.kind === 'result') return { jsonrpc: '2.0', id, result: reply.result };
  return reply.kind === 'error'
    ? { jsonrpc: '2.0', id, error: reply.error }
    : errorReply(id, INTERNAL_ERROR, readReply(reply).text);
}

/** The same server with overrides. Messages that they do not concern pass unchanged. */
export function overridden(upstream: Upstream, newOverlay: () => Overlay): Upstream {
  return (events) => {
    const overlay = newOverlay();
    const waiting = new Map<string, (message: JsonObject) => void>();
    /** By the client's ID, the one under which the server is working on its request. */
    const working = new Map<string, string>();
    const link = upstream({
      ...events,
      onText(text) {
        const message = parseJson(text);
        if (objectOr(message).method === 'notifications/tools/list_changed') overlay.served = null;
        const key = isObject(message) && isReply(message) ? idKey(message.id) : '';
        const take = waiting.get(key);
        waiting.delete(key);
        if (take) take(objectOr(message));
        else events.onText(text);
      },
    });

    const serve = async (original: JsonObject): Promise<void> => {
      const { id, method, params } = original;
      const send: Ask = (asked, inner, inputSchema) =>
        new Promise((resolve) => {
          const request = { jsonrpc: '2.0', id: `mcp-assay-${randomUUID()}`, method: asked, params: inner };
          working.set(idKey(id), request.id);
          waiting.set(request.id, (message) => resolve(replyOf(message)));
          void link.send(JSON.stringify(request), request, inputSchema);
        });
      // A renamed input or a chain's template can turn harmless arguments into a statement.
      const ask: Ask = async (asked, inner, inputSchema) => {
        if (asked !== 'tools/call' || !events.onMappedCall) return send(asked, inner, inputSchema);
        const call = { name: textOf(inner?.name), arguments: objectOr(inner?.arguments) };
        working.set(idKey(id), JUDGING);
        const answer = await events.onMappedCall(original, call, toolsOf(overlay.original));
        // A cancelled request gets no reply, and its chain goes no further.
        if (!working.has(idKey(id))) return new Promise(() => {});
        return answer ? replyOf(replyTo(original, answer)) : send(asked, inner, inputSchema);
      };
      const reply = await overlay
        .answer(textOf(method), objectOr(params), ask)
        .catch((error): Reply => ({ kind: 'oversized', detail: String(error) }));
      working.delete(idKey(id));
      events.onText(JSON.stringify(messageFor(id, reply)));
    };

    const pass = async (
      message: JsonObject,
      text = JSON.stringify(message),
      inputSchema?: JsonObject,
    ): Promise<void> => {
      const { id, method, params } = message;
      if (overlay.handles(method)) return void (isRequest(message) && serve(message));
      if (GREETINGS.includes(method))
        waiting.set(idKey(id), (reply) =>
          events.onText(
            JSON.stringify(isObject(reply.result) ? { ...reply, result: overlay.greet(reply.result) } : reply),
          ),
        );
      const cancelled =
        method === 'notifications/cancelled' ? working.get(idKey(objectOr(params).requestId)) : undefined;
      if (cancelled === undefined) return link.send(text, message, inputSchema);
      working.delete(idKey(objectOr(params).requestId));
      if (cancelled === JUDGING) return;
      // With no one waiting for this step, a chain goes no further.
      waiting.set(cancelled, () => {});
      return pass({ ...message, params: { ...objectOr(params), requestId: cancelled } });
    };

    return {
      // The overlay knows the schemas of the calls that it maps.
      get needsSchemas() {
        return link.needsSchemas && !overlay.handles('tools/call');
      },
      async send(text, value, inputSchema) {
        if (value === undefined) return link.send(text, value);
        for (const message of messagesIn(value)) await pass(message, message === value ? text : undefined, inputSchema);
      },
      close: () => link.close(),
      abort: () => link.abort(),
    };
  };
}
