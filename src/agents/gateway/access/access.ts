import type { Json, JsonObject } from '../../../base/json.js';
import type { Exposure } from '../../specs/apps.js';
import { partsSinceModel } from '../request.js';
import type { Script } from '../script.js';
import type { ModelRequest, OfferedTool, ToolCall } from '../wires/types.js';

/** A server's tool as a model has come to know it. */
export interface KnownTool {
  name: string;
  /** Behind code, this also holds the tool's declaration. */
  description: string;
  /** `null` behind code. */
  schema: Json;
  call(args: JsonObject): ToolCall;
}

export interface LookUp {
  tools: KnownTool[];
  /** What else the look-up showed, which may hold the server's instructions. */
  texts: string[];
}

/** One way in which apps keep tools out of the first request, and how a model then gets at them. */
export interface Access {
  exposure: Exposure;
  /** Whether the tool is the door to the others. */
  opens(tool: OfferedTool): boolean;
  /** `hints` are the server's own names for its tools, for where a search needs words. */
  load(door: OfferedTool, first: ModelRequest, server: string, hints: string[]): Script<LookUp>;
  /** The names that the app's own search finds, the best first. With no `limit`, as many as it shows by default. */
  search?(door: OfferedTool, query: string, limit?: number): Script<string[]>;
}

/** A pattern for the start of the names that apps give a server's tools. Some turn a hyphen into an underscore. */
export const prefixOf = (server: string): string => `(?:mcp_+)?${server.replace(/[^A-Za-z0-9]/g, '[^A-Za-z0-9]')}_+`;

export const squash = (name: string): string => name.replace(/[^A-Za-z0-9]/g, '').toLowerCase();

export function offeredBy({ tools }: ModelRequest, server: string): OfferedTool[] {
  const prefix = new RegExp(`^${prefixOf(server)}`);
  // A name that is cut in the middle may keep only the start of a long prefix.
  const isCut = (name: string): boolean =>
    name.includes('...') && squash(`mcp${server}`).startsWith(squash(name.split('...')[0] ?? ''));
  return tools.filter(({ name }) => prefix.test(name) || isCut(name));
}

export const known = (tool: OfferedTool): KnownTool => ({
  name: tool.name,
  description: tool.description,
  schema: tool.schema,
  call: (input) => ({ tool, input }),
});

/** The tools that the model's last search loaded. */
export const loadedBy = (request: ModelRequest): string[] =>
  partsSinceModel(request).flatMap((part) => (part.type === 'result' ? (part.loaded ?? []) : []));
