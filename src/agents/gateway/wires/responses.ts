import { type Json, type JsonObject, objectOr, stringOr } from '../../../base/json.js';
import {
  cacheCounts,
  callPart,
  contentParts,
  countOr,
  functionTool,
  objectsIn,
  outputCount,
  resultPart,
  speakerOf,
  textPart,
  typedEvent,
} from './parts.js';
import type { Heard, Message, OfferedTool, Speech, ToolCall, Wire } from './types.js';

const KINDS = new Map<unknown, OfferedTool['kind']>([
  ['custom', 'text'],
  ['tool_search', 'search'],
]);
/** The namespace of a tool that has none. */
const PLAIN_NAMESPACE = 'functions';

function qualified(namespace: Json | undefined, name: string): string {
  return typeof namespace !== 'string' || namespace === PLAIN_NAMESPACE
    ? name
    : `${namespace.replace(/__$/, '')}__${name}`;
}

function toolsIn(list: Json | undefined, parent: Json | undefined = PLAIN_NAMESPACE): OfferedTool[] {
  return objectsIn(list).flatMap((entry) => {
    if (entry.type === 'namespace') return toolsIn(entry.tools, entry.name);
    const tool = functionTool(entry, entry.parameters);
    const namespace = parent === PLAIN_NAMESPACE ? undefined : stringOr(parent, undefined);
    return { ...tool, name: qualified(namespace, tool.name), namespace, kind: KINDS.get(entry.type) ?? 'function' };
  });
}

/** A namespace's own description reaches the model as well as its tools do. */
const namespaceTexts = (list: Json | undefined): string[] =>
  objectsIn(list).flatMap(({ type, description }) => (type === 'namespace' ? stringOr(description, '') : []));

function messageIn(item: JsonObject): Message {
  const type = stringOr(item.type, 'message');
  if (type === 'additional_tools') return { role: 'system', parts: namespaceTexts(item.tools).map(textPart) };
  if (type.endsWith('_output')) {
    const loaded = toolsIn(item.tools).map(({ name }) => name);
    const output = item.output ?? namespaceTexts(item.tools).join('\n');
    return { role: 'user', parts: [resultPart(item.call_id, output, false, loaded)] };
  }
  if (!type.endsWith('_call')) return { role: speakerOf(item.role ?? 'assistant'), parts: contentParts(item.content) };
  return {
    role: 'model',
    parts: [callPart(item.call_id, qualified(item.namespace, stringOr(item.name, type)), item.arguments ?? item.input)],
  };
}

function callItem({ tool: { name, namespace, kind }, input }: ToolCall, id: string): JsonObject {
  const item = { id: `fc_${id}`, call_id: `call_${id}`, status: 'completed' };
  if (kind === 'search') return { ...item, type: 'tool_search_call', execution: 'client', arguments: input };
  const named = { ...item, namespace, name: name.slice(qualified(namespace, '').length) };
  return kind === 'text'
    ? { ...named, type: 'custom_tool_call', input }
    : { ...named, type: 'function_call', arguments: JSON.stringify(input) };
}

function itemsOf({ id, text, calls }: Speech): JsonObject[] {
  const content = [{ type: 'output_text', text, annotations: [] }];
  const said = text ? [{ type: 'message', id: `msg_${id}`, role: 'assistant', status: 'completed', content }] : [];
  return [...said, ...calls.map((call, index) => callItem(call, `${id}_${index}`))];
}

function responseOf(speech: Speech): JsonObject {
  const { inputTokens, outputTokens } = speech.usage;
  return {
    id: `resp_${speech.id}`,
    object: 'response',
    created_at: Math.floor(Date.now() / 1000),
    status: 'completed',
    model: speech.model,
    output: itemsOf(speech),
    usage: { input_tokens: inputTokens, output_tokens: outputTokens, total_tokens: inputTokens + outputTokens },
  };
}

function itemEvents(item: JsonObject, output_index: number): JsonObject[] {
  const [content] = objectsIn(item.content);
  const deltas = content
    ? [{ type: 'response.output_text.delta', item_id: item.id, output_index, content_index: 0, delta: content.text }]
    : [];
  return [
    { type: 'response.output_item.added', output_index, item: content ? { ...item, content: [] } : item },
    ...deltas,
    { type: 'response.output_item.done', output_index, item },
  ];
}

function hear(messages: JsonObject[]): Heard {
  const last = messages.findLast(({ response, output }) => response ?? output);
  const { output, usage, incomplete_details } = objectOr(last?.response ?? last);
  const done = messages.flatMap(({ type, item }) => (type === 'response.output_item.done' ? [objectOr(item)] : []));
  const { input_tokens, output_tokens, total_tokens, input_tokens_details } = objectOr(usage);
  // A search that the API ran by itself has no `call_id`, and no result will follow.
  const items = (done.length > 0 ? done : objectsIn(output)).filter(
    ({ type, call_id }) => type === 'message' || call_id,
  );
  return {
    parts: items.flatMap((item) => messageIn(item).parts),
    usage: usage
      ? {
          inputTokens: countOr(input_tokens),
          outputTokens: outputCount(output_tokens, input_tokens, total_tokens),
          ...cacheCounts(input_tokens_details),
        }
      : null,
    stop: stringOr(objectOr(incomplete_details).reason, null),
  };
}

/** OpenAI Responses. */
export const responses: Wire = {
  name: 'responses',
  path: /\/responses$/,
  parse(body) {
    const items = typeof body.input === 'string' ? [{ role: 'user', content: body.input }] : objectsIn(body.input);
    return {
      model: stringOr(body.model, ''),
      stream: body.stream === true,
      messages: [
        { role: 'system', parts: [body.instructions, ...namespaceTexts(body.tools)].map(textPart) },
        ...items.map(messageIn),
      ],
      // Tools also come inside the input: at its start, and as the output of a search.
      tools: [body, ...items].flatMap(({ tools }: JsonObject) => toolsIn(tools)),
    };
  },
  body: responseOf,
  hear,
  events(speech) {
    const response = responseOf(speech);
    return [
      { type: 'response.created', response: { ...response, status: 'in_progress', output: [], usage: null } },
      ...itemsOf(speech).flatMap(itemEvents),
      { type: 'response.completed', response },
    ].map((event, sequence_number) => typedEvent({ ...event, sequence_number }));
  },
};
