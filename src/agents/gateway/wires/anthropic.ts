import type { Json } from '../../../base/json.js';
import { type JsonObject, objectOr, stringOr } from '../../../base/json.js';
import { sum } from '../../../base/lists.js';
import {
  callPart,
  contentParts,
  countOr,
  functionTool,
  lastWord,
  objectsIn,
  resultPart,
  speakerOf,
  typedEvent,
} from './parts.js';
import type { Heard, HeardUsage, Part, Speech, Wire } from './types.js';

function toolParts(block: JsonObject): Part[] {
  if (block.type === 'tool_use') return [callPart(block.id, block.name, block.input)];
  if (block.type !== 'tool_result') return [];
  const loaded = objectsIn(block.content).flatMap(({ tool_name }) => stringOr(tool_name, []));
  return [resultPart(block.tool_use_id, block.content, block.is_error === true, loaded)];
}

function blocksOf({ id, text, calls }: Speech): JsonObject[] {
  const uses = calls.map(({ tool, input }, index) => ({
    type: 'tool_use',
    id: `toolu_${id}_${index}`,
    name: tool.name,
    input,
  }));
  return [...(text ? [{ type: 'text', text }] : []), ...uses];
}

function toMessage(speech: Speech): JsonObject {
  const { id, model, calls, usage } = speech;
  return {
    id: `msg_${id}`,
    type: 'message',
    role: 'assistant',
    model,
    content: blocksOf(speech),
    stop_reason: calls.length > 0 ? 'tool_use' : 'end_turn',
    stop_sequence: null,
    usage: { input_tokens: usage.inputTokens, output_tokens: usage.outputTokens },
  };
}

function blockEvents(block: JsonObject, index: number): JsonObject[] {
  const [empty, delta] =
    block.type === 'text'
      ? [{ text: '' }, { type: 'text_delta', text: block.text }]
      : [{ input: {} }, { type: 'input_json_delta', partial_json: JSON.stringify(block.input) }];
  return [
    { type: 'content_block_start', index, content_block: { ...block, ...empty } },
    { type: 'content_block_delta', index, delta },
    { type: 'content_block_stop', index },
  ];
}

/** A compaction is billed too, and only the list of iterations has it. */
function usageOf(counts: JsonObject): HeardUsage {
  const billed = (pick: (one: JsonObject) => Json | undefined): number =>
    Math.max(countOr(pick(counts)), sum(objectsIn(counts.iterations).map((one) => countOr(pick(one)))));
  const cacheReadTokens = billed((one) => one.cache_read_input_tokens);
  const cacheWriteTokens = billed((one) => one.cache_creation_input_tokens);
  return {
    // Here alone, cached tokens are not part of the input's count.
    inputTokens: billed((one) => one.input_tokens) + cacheReadTokens + cacheWriteTokens,
    outputTokens: billed((one) => one.output_tokens),
    cacheReadTokens,
    cacheWriteTokens,
    cacheHourTokens: billed((one) => objectOr(one.cache_creation).ephemeral_1h_input_tokens),
  };
}

function hear(messages: JsonObject[]): Heard {
  const blocks = new Map<unknown, JsonObject>(messages.flatMap(({ content }) => objectsIn(content)).entries());
  const counts: JsonObject = {};
  for (const { index, content_block, delta, message, usage } of messages) {
    if (content_block) blocks.set(index, { ...objectOr(content_block), input: '' });
    const [block, { text, partial_json }] = [blocks.get(index), objectOr(delta)];
    if (block?.type === 'text') block.text = stringOr(block.text, '') + stringOr(text, '');
    else if (block) block.input = stringOr(block.input, '') + stringOr(partial_json, '');
    // Later counts are totals, and a null among them leaves the earlier one standing.
    for (const [name, count] of Object.entries(objectOr(usage ?? objectOr(message).usage)))
      counts[name] = count ?? counts[name];
  }
  return {
    parts: contentParts(
      [...blocks.values()].map((block) => ({ ...block, input: block.input || {} })),
      toolParts,
    ),
    usage: 'input_tokens' in counts ? usageOf(counts) : null,
    stop: lastWord(messages.map(({ stop_reason, delta }) => stop_reason ?? objectOr(delta).stop_reason)),
  };
}

/** Anthropic Messages. */
export const anthropic: Wire = {
  name: 'anthropic',
  path: /\/messages$/,
  counting: { path: /\/messages\/count_tokens$/, body: (tokens) => ({ input_tokens: tokens }) },
  parse: (body) => ({
    model: stringOr(body.model, ''),
    stream: body.stream === true,
    messages: [
      { role: 'system', parts: contentParts(body.system) },
      ...objectsIn(body.messages).map(({ role, content }) => ({
        role: speakerOf(role),
        parts: contentParts(content, toolParts),
      })),
    ],
    tools: objectsIn(body.tools).map((tool) => functionTool(tool, tool.input_schema)),
  }),
  body: toMessage,
  hear,
  events(speech) {
    const message = toMessage(speech);
    const { inputTokens, outputTokens } = speech.usage;
    const opening = {
      ...message,
      content: [],
      stop_reason: null,
      usage: { input_tokens: inputTokens, output_tokens: 0 },
    };
    return [
      { type: 'message_start', message: opening },
      ...blocksOf(speech).flatMap(blockEvents),
      {
        type: 'message_delta',
        delta: { stop_reason: message.stop_reason, stop_sequence: null },
        usage: { output_tokens: outputTokens },
      },
      { type: 'message_stop' },
    ].map(typedEvent);
  },
};
