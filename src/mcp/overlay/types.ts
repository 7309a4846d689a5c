import type { JsonObject } from '../../base/json.js';
import type { Listing, Reply } from '../protocol/types.js';

export interface ToolEdit {
  name?: string;
  hidden?: boolean;
  description?: string;
  /** Tells the agent to ask its user before a call, and why. */
  approval?: string;
  /** These two are JSON merge patches, in which `null` removes a key. */
  annotations?: JsonObject;
  inputSchema?: JsonObject;
  /** New names for top-level inputs, by the server's own. */
  inputs?: Record<string, string>;
}

export interface ChainStep {
  /** By the server's own name, as are its arguments. */
  tool: string;
  /** What later steps call its result. By default the tool's name. */
  as?: string;
  /** `{{input.path}}` is an input of the chain. A step's result has `text`, `lines` and `data`. */
  arguments?: JsonObject;
}

/** Several tools, called in order and served as one. */
export interface Chain {
  description: string;
  inputSchema?: JsonObject;
  approval?: string;
  steps: ChainStep[];
}

export interface Edits {
  instructions?: string;
  /** By the server's own names. */
  tools?: Record<string, ToolEdit>;
  chains?: Record<string, Chain>;
}

/** Edits to one server's listing. */
export interface Overrides extends Edits {
  /** The name that the server gives itself. */
  server: string | null;
  /** Digests of what the edits were written for. */
  basis: { instructions?: string; tools: Record<string, string> };
}

export const VERSIONS = ['draft', 'published'] as const;
export type Version = (typeof VERSIONS)[number];

export interface ChosenOverrides {
  version: Version;
  overrides: Overrides;
}

/** An override that was not applied, because the server changed under it. */
export interface Stale {
  /** `null` for the instructions. */
  tool: string | null;
  message: string;
}

export interface AppliedOverrides {
  version: Version;
  digest: string;
  stale: Stale[];
  /** As the server itself gave it. */
  original: Listing;
}

export type Ask = (method: string, params: JsonObject, inputSchema?: JsonObject) => Promise<Reply>;

/** Stands between a client and a server, and answers some requests with requests of its own. */
export interface Interceptor {
  greet(result: JsonObject): JsonObject;
  handles(method: string): boolean;
  answer(method: string, params: JsonObject, ask: Ask): Promise<Reply>;
}
