import { canonicalJson, holds, isObject, type Json, type JsonObject, objectOr } from '../../base/json.js';
import { type Answer, toolError } from '../protocol/responder.js';
import type { Reply } from '../protocol/types.js';
import type { Policy } from './policy.js';

export interface RecordedCall {
  tool: string;
  arguments: JsonObject;
  reply: Reply;
}

/** The answer that was recorded for exactly this call. */
export function recordedAnswer(calls: RecordedCall[], name: string, args: JsonObject): Answer | null {
  const wanted = canonicalJson(args);
  const reply = calls.find((call) => call.tool === name && canonicalJson(call.arguments) === wanted)?.reply;
  if (reply?.kind === 'result') return { result: objectOr(reply.result) };
  return reply?.kind === 'error' ? { error: objectOr(reply.error) } : null;
}

function declaredAnswer({ result }: Mock): Answer {
  if (isObject(result) && Array.isArray(result.content)) return { result };
  const content = [{ type: 'text', text: typeof result === 'string' ? result : JSON.stringify(result) }];
  return { result: { content, structuredContent: isObject(result) ? result : undefined } };
}

/** Answers every call itself: from the first mock that fits, or else from the recorded calls. */
export function mocked(mocks: Mock[], calls: RecordedCall[]): Policy {
  return ({ name, arguments: args }) => {
    const mock = mocks.find(({ tool, arguments: wanted = {} }) => tool === name && holds(args, wanted));
    return mock
      ? declaredAnswer(mock)
      : (recordedAnswer(calls, name, args) ??
          toolError(`This is a mock, and it has no result for this call of ${name}.`));
  };
}

export interface Mock {
  tool: string;
  /** Answers only calls that hold these. */
  arguments?: JsonObject;
  /** Text, data, or a whole result with `content`. */
  result: Json;
}
