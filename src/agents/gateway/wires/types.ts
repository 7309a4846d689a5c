import type { Json, JsonObject } from '../../../base/json.js';

export type WireName = 'anthropic' | 'responses' | 'chat' | 'gemini';

/** A tool as a model is offered it. */
export interface OfferedTool {
  /** With its namespace in front, where the API has those. */
  name: string;
  namespace?: string;
  /** A `text` tool takes free text. `search` is the Responses API's own way to load tools. */
  kind: 'function' | 'text' | 'search';
  description: string;
  schema: Json;
  /** Sent to the API, and kept from the model until it asks. */
  deferred: boolean;
}

/** `loaded` names the tools that a search found, the best first. */
export type Part =
  | { type: 'text'; text: string }
  | { type: 'media' }
  | { type: 'call'; id: string | null; name: string; input: Json }
  | { type: 'result'; id: string | null; text: string; media: number; isError: boolean; loaded?: string[] };

export interface Message {
  /** The results of tools count as the user's. */
  role: 'system' | 'user' | 'model';
  parts: Part[];
}

/** What a model is given, whichever API carried it. */
export interface ModelRequest {
  wire: WireName;
  model: string;
  stream: boolean;
  messages: Message[];
  tools: OfferedTool[];
}

export interface ToolCall {
  tool: Pick<OfferedTool, 'name' | 'namespace' | 'kind'>;
  /** A string for a `text` tool. */
  input: Json;
}

export interface WireUsage {
  /** Cached tokens included. */
  inputTokens: number;
  outputTokens: number;
}

export interface HeardUsage extends WireUsage {
  cacheReadTokens?: number;
  cacheWriteTokens?: number;
  /** Those of the written tokens that are kept for an hour, which costs more. */
  cacheHourTokens?: number;
}

/** What a real model said. */
export interface Heard {
  parts: Part[];
  /** `null` when the API did not count. */
  usage: HeardUsage | null;
  /** Why it stopped, in the API's own word. */
  stop: string | null;
}

/** What a scripted model says. */
export interface ModelTurn {
  text?: string;
  calls?: ToolCall[];
  usage?: WireUsage;
}

/** A turn with all that a reply needs. */
export interface Speech extends Required<ModelTurn> {
  /** Unique, and the stem of its calls' IDs. */
  id: string;
  model: string;
}

/** One model API, from the side of the server. */
export interface Wire {
  name: WireName;
  /** The path that asks for a reply. */
  path: RegExp;
  /** The path that asks what a request would cost, and the form of its answer. */
  counting?: { path: RegExp; body(tokens: number): JsonObject };
  parse(body: JsonObject, path: string): Omit<ModelRequest, 'wire'>;
  body(speech: Speech): JsonObject;
  /** The same reply as server-sent events. */
  events(speech: Speech): string[];
  /** Reads a reply: its one body, or its events. */
  hear(messages: JsonObject[]): Heard;
}
