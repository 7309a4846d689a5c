import { type JsonObject, objectOr, stringOr } from '../../../base/json.js';
import { groupBy } from '../../../base/lists.js';
import { sseEvent } from '../../../base/loopback.js';
import {
  cacheCounts,
  callPart,
  contentParts,
  countOr,
  functionTool,
  lastWord,
  objectsIn,
  outputCount,
  resultPart,
  speakerOf,
} from './parts.js';
import type { Heard, Message, Speech, Wire } from './types.js';

function messageIn({ role, content, tool_calls, tool_call_id }: JsonObject): Message {
  if (role === 'tool') return { role: 'user', parts: [resultPart(tool_call_id, content)] };
  const calls = objectsIn(tool_calls).map((call) =>
    callPart(call.id, objectOr(call.function).name, objectOr(call.function).arguments || {}),
  );
  return { role: speakerOf(role), parts: [...contentParts(content), ...calls] };
}

function hear(messages: JsonObject[]): Heard {
  const choices = messages.flatMap((message) => objectsIn(message.choices).slice(0, 1));
  const pieces = choices.map(({ message, delta }) => objectOr(message ?? delta));
  const fragments = groupBy(
    pieces.flatMap(({ tool_calls }) => objectsIn(tool_calls)),
    ({ index, id }) => index ?? id,
  );
  const joined = (parts: JsonObject[], key: string): string => parts.map((part) => stringOr(part[key], '')).join('');
  const tool_calls = [...fragments.values()].map((group) => {
    const functions = group.map((fragment) => objectOr(fragment.function));
    return { id: group[0].id, function: { name: functions[0]?.name, arguments: joined(functions, 'arguments') } };
  });
  const counts = messages.findLast(({ usage }) => usage)?.usage;
  const { prompt_tokens, completion_tokens, total_tokens, prompt_tokens_details } = objectOr(counts);
  return {
    parts: messageIn({ content: joined(pieces, 'content') || joined(pieces, 'refusal'), tool_calls }).parts,
    usage: counts
      ? {
          inputTokens: countOr(prompt_tokens),
          outputTokens: outputCount(completion_tokens, prompt_tokens, total_tokens),
          ...cacheCounts(prompt_tokens_details),
        }
      : null,
    stop: lastWord(choices.map(({ finish_reason }) => finish_reason)),
  };
}

function toMessage({ id, text, calls }: Speech): JsonObject {
  const tool_calls = calls.map(({ tool, input }, index) => ({
    index,
    id: `call_${id}_${index}`,
    type: 'function',
    function: { name: tool.name, arguments: JSON.stringify(input) },
  }));
  return { role: 'assistant', content: text || null, ...(calls.length > 0 ? { tool_calls } : {}) };
}

function completion({ id, model }: Speech, object: string, choice: JsonObject): JsonObject {
  return {
    id: `chatcmpl-${id}`,
    object,
    created: Math.floor(Date.now() / 1000),
    model,
    choices: [{ index: 0, ...choice }],
  };
}

const finishOf = ({ calls }: Speech): string => (calls.length > 0 ? 'tool_calls' : 'stop');
const usageOf = ({ usage: { inputTokens, outputTokens } }: Speech): JsonObject => ({
  prompt_tokens: inputTokens,
  completion_tokens: outputTokens,
  total_tokens: inputTokens + outputTokens,
});

/** OpenAI Chat Completions, which many other providers speak too. */
export const chat: Wire = {
  name: 'chat',
  path: /\/chat\/completions$/,
  parse: (body) => ({
    model: stringOr(body.model, ''),
    stream: body.stream === true,
    messages: objectsIn(body.messages).map(messageIn),
    tools: objectsIn(body.tools)
      .map((tool) => objectOr(tool.function ?? tool))
      .map((tool) => functionTool(tool, tool.parameters)),
  }),
  body: (speech) => ({
    ...completion(speech, 'chat.completion', { message: toMessage(speech), finish_reason: finishOf(speech) }),
    usage: usageOf(speech),
  }),
  hear,
  events(speech) {
    const chunk = (choice: JsonObject): JsonObject => completion(speech, 'chat.completion.chunk', choice);
    const chunks = [
      chunk({ delta: toMessage(speech), finish_reason: null }),
      { ...chunk({ delta: {}, finish_reason: finishOf(speech) }), usage: usageOf(speech) },
    ];
    return [...chunks.map((data) => JSON.stringify(data)), '[DONE]'].map((data) => sseEvent(data));
  },
};
