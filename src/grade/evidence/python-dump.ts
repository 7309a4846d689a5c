import { arrayOr, isObject, type Json, type JsonObject, objectOr } from '../../base/json.js';

/** FastMCP's own bookkeeping, which it does not send. */
const UNSENT = ['key', 'tags', 'enabled'];
/** The parts of a tool that are models themselves. A schema's keys and nulls are its author's. */
const MODELS = ['annotations', 'execution', 'icons'];

const isInspection = ({ environment, fastmcp_version }: JsonObject): boolean =>
  'fastmcp' in objectOr(environment) || fastmcp_version !== undefined;

/** The wire has no `meta` and no snake_case, and only a dump spells out every field that is not set. */
function isDumpedTool(tool: Json): boolean {
  const entry = objectOr(tool);
  const keys = [...Object.keys(entry), ...Object.keys(objectOr(entry.annotations))];
  const spellsOutAll = ['title', 'description', 'outputSchema', 'annotations'].every((key) => key in entry);
  return (
    (spellsOutAll && Object.values(entry).includes(null) && ('meta' in entry || '_meta' in entry)) ||
    ('input_schema' in entry && keys.some((key) => /^(meta|output_schema|\w+_hint)$/.test(key)))
  );
}

/** Whether Python's models wrote this, by `model_dump()` or `fastmcp inspect`, and not a server on the wire. */
export function isPythonDump(page: JsonObject): boolean {
  const tools = arrayOr(page.tools);
  if (tools.length === 0) return isInspection(page);
  const isDumpedPage = 'next_cursor' in page || (page.nextCursor === null && ('meta' in page || '_meta' in page));
  const isSnakeCase = tools.every((tool) => 'input_schema' in objectOr(tool));
  return isInspection(page) || isDumpedPage || (isSnakeCase ? tools.some(isDumpedTool) : tools.every(isDumpedTool));
}

const wireName = (key: string): string =>
  key === 'meta' ? '_meta' : key.replace(/(?<=[a-z])_([a-z])/g, (_, letter: string) => letter.toUpperCase());

function modelAsSent(model: Json): Json {
  if (Array.isArray(model)) return model.map(modelAsSent);
  if (!isObject(model)) return model;
  const entries = Object.entries(model).filter(([key, value]) => value !== null && !UNSENT.includes(key));
  return Object.fromEntries(
    entries.map(([key, value = null]) => [wireName(key), MODELS.includes(key) ? modelAsSent(value) : value]),
  );
}

/** The page as Python's SDK sends it: with the protocol's names, and without the fields that are not set. */
export function asSent(page: JsonObject): JsonObject {
  const { server, ...sent } = objectOr(modelAsSent(page));
  const { instructions, capabilities, name, version } = objectOr(server);
  const inspected = server === undefined ? {} : { serverInfo: { name, version }, instructions, capabilities };
  const serverInfo = sent.serverInfo ?? inspected.serverInfo;
  return {
    ...inspected,
    ...sent,
    serverInfo: serverInfo && modelAsSent(serverInfo),
    tools: arrayOr(sent.tools).map(modelAsSent),
  };
}
