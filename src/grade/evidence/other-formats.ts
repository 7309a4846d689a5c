import { UsageError } from '../../base/errors.js';
import { arrayOr, isObject, type JsonObject, objectOr, stringOr } from '../../base/json.js';

const GIVE_SERVER = 'Give the command or URL of the server, or save its whole reply to tools/list.';

interface Format {
  name: string;
  lack: string;
  is(document: JsonObject): boolean;
}

/** Tools in which none has MCP's `inputSchema`, and some have this in its place. */
const toolsWith =
  (has: (tool: JsonObject) => boolean) =>
  ({ tools }: JsonObject): boolean => {
    const entries = arrayOr(tools).filter(isObject);
    return entries.some(has) && !entries.some((tool) => 'inputSchema' in tool);
  };

const isRegistryEntry = ({ $schema, name, packages, remotes }: JsonObject): boolean =>
  /\/server(\.schema)?\.json$/.test(stringOr($schema, '')) ||
  (typeof name === 'string' && Array.isArray(packages ?? remotes));

const CONVERTED = 'is not what an MCP server lists, and has lost its annotations and output schemas';

/** What is easily taken for a listing. Graded as one, it would blame the server for what the format leaves out. */
const FORMATS: Format[] = [
  {
    name: 'an MCPB manifest',
    lack: 'names tools without their schemas',
    is: (document) =>
      'manifest_version' in document || 'dxt_version' in document || 'mcp_config' in objectOr(document.server),
  },
  {
    name: "a registry's server.json",
    lack: 'says how to get a server and lists no tools',
    is: (document) => !document.tools && (isRegistryEntry(document) || isRegistryEntry(objectOr(document.server))),
  },
  {
    name: "a list of tools in OpenAI's format",
    lack: CONVERTED,
    is: toolsWith((tool) => tool.type === 'function' || isObject(tool.parameters)),
  },
  {
    name: "a list of tools in Anthropic's format",
    lack: 'has input_schema where MCP has inputSchema',
    is: toolsWith((tool) => 'input_schema' in tool),
  },
  {
    name: "a list of tools in Gemini's format",
    lack: CONVERTED,
    is: toolsWith((tool) => 'functionDeclarations' in tool || 'function_declarations' in tool),
  },
];

export function refuseOtherFormats(document: JsonObject, path: string): void {
  const format = FORMATS.find(({ is }) => is(document));
  if (format) throw new UsageError(`${path} is ${format.name}, which ${format.lack}.`, GIVE_SERVER);
}

/** For a text that is not JSON. */
export function refuseOtherText(text: string, path: string): void {
  if (/^\s*FastMCP: +\d/m.test(text))
    throw new UsageError(
      `${path} is the summary of fastmcp inspect, which only counts the tools.`,
      'Run fastmcp inspect with --format mcp -o tools.json.',
    );
  if (/^\s*(\[?\s*\{\s*'|\[?Tool\(|meta=)/.test(text))
    throw new UsageError(`${path} is a printed Python value, and not JSON.`, 'Write it with model_dump_json().');
}
