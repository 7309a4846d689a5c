import { type Json, type JsonObject, objectOr, textOf } from '../../base/json.js';
import { METHOD_NOT_FOUND, UNSUPPORTED_VERSION } from './error-codes.js';
import { HANDSHAKE_VERSIONS, SERVER_INFO_KEY, STATELESS_VERSION, statelessVersionOf } from './versions.js';

export type Answer = { result: JsonObject } | { error: JsonObject };

export interface ToolServer {
  serverInfo: Json;
  instructions: string | null;
  tools: Json[];
  /** Resolves to `null` to leave the call unanswered. */
  call(name: string, args: JsonObject): Promise<Answer | null>;
  /** For a server that has more than tools. */
  features?: { capabilities: JsonObject; answer(method: string, params: JsonObject): Promise<Answer> };
}

const NO_SUCH_METHOD: Answer = { error: { code: METHOD_NOT_FOUND, message: 'Method not found' } };
const UNCACHED = { ttlMs: 0, cacheScope: 'private' };

export const toolError = (text: string): Answer => ({ result: { content: [{ type: 'text', text }], isError: true } });

/** The whole reply to `request`, in the form that its protocol era asks for. */
export function replyTo(request: JsonObject, answer: Answer): JsonObject {
  const needsType = 'result' in answer && statelessVersionOf(request.params) !== null;
  return {
    jsonrpc: '2.0',
    id: request.id,
    ...(needsType ? { result: { resultType: 'complete', ...answer.result } } : answer),
  };
}

async function answerOf(server: ToolServer, method: Json, params: JsonObject): Promise<Answer | null> {
  const { serverInfo, instructions, tools, features } = server;
  const greeting = { capabilities: { ...features?.capabilities, tools: {} }, instructions: instructions ?? undefined };
  const requested = statelessVersionOf(params);
  if (requested !== null && requested !== STATELESS_VERSION) {
    const data = { supported: [STATELESS_VERSION], requested };
    return { error: { code: UNSUPPORTED_VERSION, message: `This server does not speak ${requested}.`, data } };
  }
  switch (method) {
    case 'server/discover':
      return {
        result: {
          ...greeting,
          ...UNCACHED,
          supportedVersions: [STATELESS_VERSION],
          _meta: { [SERVER_INFO_KEY]: serverInfo },
        },
      };
    case 'initialize': {
      const protocolVersion =
        HANDSHAKE_VERSIONS.find((version) => version === params.protocolVersion) ?? HANDSHAKE_VERSIONS[0];
      return { result: { ...greeting, protocolVersion, serverInfo } };
    }
    case 'ping':
      return requested ? NO_SUCH_METHOD : { result: {} };
    case 'tools/list':
      return { result: { tools, ...(requested ? UNCACHED : {}) } };
    case 'tools/call':
      return server.call(textOf(params.name), objectOr(params.arguments));
    default: {
      const answer = (await features?.answer(textOf(method), params)) ?? NO_SUCH_METHOD;
      return requested && 'result' in answer ? { result: { ...UNCACHED, ...answer.result } } : answer;
    }
  }
}

/** Answers one message as such a server would, in either protocol era. `null` when no reply is due. */
export async function respond(server: ToolServer, message: JsonObject): Promise<JsonObject | null> {
  if (message.id === undefined || message.method === undefined) return null;
  const answer = await answerOf(server, message.method, objectOr(message.params));
  return answer && replyTo(message, answer);
}
