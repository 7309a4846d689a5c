import {
  arrayOr,
  isObject,
  type Json,
  type JsonObject,
  leaves,
  objectOr,
  parseJson,
  stringOr,
  textOf,
} from '../../base/json.js';
import { memoize } from '../../base/lists.js';
import { anyOf } from '../../base/text.js';
import { MISSING_CLIENT_CAPABILITY, URL_ELICITATION_REQUIRED } from './error-codes.js';
import type { Reply } from './types.js';

/** A reply to `tools/call`, as an agent would meet it. */
export interface ReplyContent {
  /** `refused` covers both a JSON-RPC error and `isError`. `broken` means that no usable reply came. */
  status: 'ok' | 'refused' | 'needs-client' | 'broken';
  /** The text blocks, or the error's message and data. */
  text: string;
  blocks: JsonObject[];
  structured: Json | undefined;
  /** The records in the reply: the structured half and any text that is JSON. */
  data: Json[];
}

/** The server needs a capability that we do not declare, or wants a person to open a URL. */
const NEEDS_CLIENT_CODES = [MISSING_CLIENT_CAPABILITY, URL_ELICITATION_REQUIRED];

/** What a gateway sends when the server behind it is down or slow. */
export const GATEWAY_STATUSES: number[] = [502, 503, 504];

/** The HTTP status of a refusal, with or without a JSON-RPC error in it. */
export const statusOf = (reply: Reply): number | undefined => ('status' in reply ? reply.status : undefined);

/** The JSON-RPC error of a reply, also one that came in an HTTP error with no ID. */
export const errorOf = (reply: Reply): JsonObject =>
  objectOr(reply.kind === 'error' ? reply.error : reply.kind === 'http' ? objectOr(parseJson(reply.body)).error : null);

export const resultOf = (reply: Reply): JsonObject => objectOr(reply.kind === 'result' ? reply.result : null);

export const rpcCodeOf = (reply: Reply): number | undefined =>
  reply.kind === 'error' ? Number(textOf(objectOr(reply.error).code)) : undefined;

export const readReply: (reply: Reply) => ReplyContent = memoize((reply: Reply): ReplyContent => {
  const bare = (status: ReplyContent['status'], text: string): ReplyContent => ({
    status,
    text,
    blocks: [],
    structured: undefined,
    data: [],
  });
  switch (reply.kind) {
    case 'timeout':
      return bare('broken', reply.progressing ? 'progress, but no reply' : `no reply within ${reply.seconds} s`);
    case 'closed':
      return bare('broken', `the server ${reply.detail}`);
    case 'oversized':
      return bare('broken', reply.detail);
    case 'http':
      // A success with no reply in it leaves a client waiting.
      return bare(reply.status < 300 ? 'broken' : 'refused', `HTTP ${reply.status} ${reply.body}`.trim());
    case 'error': {
      const { message, data } = objectOr(reply.error);
      const text = stringOr(message, JSON.stringify(reply.error));
      const details =
        data === undefined || data === null || data === '' ? '' : `\n${stringOr(data, JSON.stringify(data))}`;
      return bare(NEEDS_CLIENT_CODES.includes(rpcCodeOf(reply) ?? 0) ? 'needs-client' : 'refused', text + details);
    }
    case 'result':
      if (!isObject(reply.result)) return bare('broken', `the result is ${JSON.stringify(reply.result)}`);
      if (reply.result.resultType === 'input_required')
        return bare('needs-client', 'it asks the client for more input');
      return readResult(reply.result);
  }
});

function readResult(result: JsonObject): ReplyContent {
  const blocks = arrayOr(result.content).filter(isObject);
  const texts = blocks
    .map((block) => block.text ?? objectOr(block.resource).text)
    .filter((text) => typeof text === 'string');
  const structured = result.structuredContent ?? undefined;
  const parsed = texts.map((text) => (/^\s*[[{]/.test(text) ? parseJson(text) : undefined));
  return {
    status: result.isError === true ? 'refused' : 'ok',
    text: stringOr(result.content, texts.join('\n')),
    blocks,
    structured,
    data: [structured, ...parsed].filter((value) => value !== undefined),
  };
}

/** The text of `{ result: text }` or `{ message: text }`, which is no data for being wrapped. */
export function wrappedText(value: Json): string | undefined {
  const [[key = '', inner] = [], ...others] = Object.entries(objectOr(value));
  return others.length === 0 && /^(result|message|detail|text|content|output)$/.test(key)
    ? stringOr(inner, undefined)
    : undefined;
}

/** A reply as one text: its own, or else its structured half, or else the kinds of its blocks. */
export function resultText(reply: Reply): string {
  const { text, structured, blocks } = readReply(reply);
  if (text.trim() !== '') return text;
  return (
    JSON.stringify(structured) ??
    blocks
      .flatMap(({ type, uri }) => (type === 'text' ? [] : `[${textOf(type)}${uri ? ` ${textOf(uri)}` : ''}]`))
      .join(' ')
  );
}

const MAX_COMPARED_VALUES = 200;

/** The share of the structured half's values that the content blocks also hold. `null` when there are none. */
export const echoedShare: (reading: ReplyContent) => number | null = memoize(({ structured, blocks }: ReplyContent) => {
  const content = leaves(blocks)
    .map((leaf) => leaf.value)
    .join('\n');
  const values: string[] = [];
  for (const { value } of leaves(structured)) {
    if (value !== null && value !== '' && typeof value !== 'boolean') values.push(String(value));
    if (values.length === MAX_COMPARED_VALUES) break;
  }
  // Python's encoder escapes everything beyond ASCII, so the parsed text is searched too.
  const parsed = blocks.map((block) => JSON.stringify(parseJson(stringOr(block.text, '')) ?? '')).join('\n');
  const echoed = values.filter(
    (value) => content.includes(value) || parsed.includes(JSON.stringify(value).slice(1, -1)),
  );
  return values.length === 0 ? null : echoed.length / values.length;
});

const CLOCKS = anyOf(
  /\d\d?:\d\d(:\d\d([.,]\d+)?)?|\b\d{10,}(\.\d+)?/,
  /\b(\d[\d.]{0,15}(ms|µs|[smhd])){1,4}\b|\b\d[\d.]{0,15} (ms|s|(milli)?sec(ond)?s?|min(ute)?s?|hours?)\b/,
);

/** A text without its times, ages and revision numbers, which move by themselves. */
export const withoutClocks = (text: string): string =>
  text
    .replace(new RegExp(CLOCKS, 'g'), '')
    .replace(/(version|revision|rev|etag|request_?id|elapsed|uptime|took|duration)\w{0,8}\W{1,6}[\w.-]+/gi, '$1')
    // A column of ages grows and shrinks its padding.
    .replace(/ {2,}/g, ' ');

/** The text of a result, or of whatever came in its place. */
export const replyText = (reply: Reply): string => readReply(reply).text;

/** A result as a test sees it. `data` is its structured content, or else its first text that is JSON, or else `null`. */
export interface ToolResult {
  isError: boolean;
  text: string;
  data: Json;
}

export function plainResult(reply: Reply): ToolResult {
  const { status, data, text } = readReply(reply);
  // Python's frameworks wrap a returned text as `{ result: text }`, also one that is JSON.
  const [first = null, parsed] = data;
  const isWrapper = parsed !== undefined && wrappedText(first) === text;
  return { isError: status !== 'ok', text: resultText(reply), data: isWrapper ? parsed : first };
}

/** The reply for a resource or a prompt, in the form of a tool's, so that it is read in the same way. */
export function asToolReply(reply: Reply): Reply {
  const { contents, messages, resultType } = resultOf(reply);
  const content = [
    ...arrayOr(contents).map((resource) => ({ type: 'resource', resource })),
    ...arrayOr(messages).map((message) => objectOr(message).content ?? null),
  ];
  return reply.kind === 'result' && isObject(reply.result)
    ? { kind: 'result', result: { content, resultType } }
    : reply;
}
