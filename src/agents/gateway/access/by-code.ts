import { arrayOr, type Json, type JsonObject, objectOr, parseJson, stringOr } from '../../../base/json.js';
import { lastResult } from '../request.js';
import type { Script } from '../script.js';
import type { OfferedTool, ToolCall } from '../wires/types.js';
import { type Access, prefixOf } from './access.js';

const PAGE_CHARS = 30_000;
const SMALLEST_PAGE = 500;

const run = (door: OfferedTool, code: string): ToolCall => ({
  tool: door,
  input: door.kind === 'text' ? code : { code },
});

/** Prints the whole result, as a model does that has not yet seen one. Images are shown as images. */
const callCode = (name: string, args: JsonObject): string => `
const result = await tools[${JSON.stringify(name)}](JSON.parse(${JSON.stringify(JSON.stringify(args))}));
for (const block of result?.content ?? []) if (block.type === "image") try { image(block); block.data = ""; } catch {}
text(result);`;

/** Fetches the value that `code` puts in `found`, a page at a time, since apps cut what a script prints. */
function* evaluate(door: OfferedTool, code: string): Script<Json> {
  let [received, size] = ['', PAGE_CHARS];
  for (let total = 1; received.length < total; ) {
    const paging = `
const all = JSON.stringify(found).replace(/[^ -~]/g, (unit) => "\\\\u" + unit.charCodeAt(0).toString(16).padStart(4, "0"));
text("<page " + all.length + ">" + all.slice(${received.length}, ${received.length + size}) + "</page>");`;
    const printed = lastResult(yield { calls: [run(door, `${code}${paging}`)] })?.text ?? '';
    const [, length, page] = /<page (\d+)>([ -~]*)<\/page>/.exec(printed) ?? [];
    if (page?.length === Math.min(size, Number(length) - received.length))
      [received, total] = [received + page, Number(length)];
    else if (printed.includes('<page ') && size > SMALLEST_PAGE) size = Math.floor(size / 2);
    else throw new Error(`its script for looking up tools answered: ${printed.slice(0, 300)}`);
  }
  return parseJson(received) ?? null;
}

/** `lookUp` writes the code that sets `found` to the tools and the namespace's own text. */
function behindCode(opens: Access['opens'], lookUp: (server: string) => string): Access {
  return {
    exposure: 'code',
    opens,
    *load(door, _first, server) {
      const found = objectOr(yield* evaluate(door, lookUp(server)));
      const tools = arrayOr(found.tools).map((entry) => {
        const name = String(objectOr(entry).name);
        const description = stringOr(objectOr(entry).description, '');
        return { name, description, schema: null, call: (args: JsonObject) => run(door, callCode(name, args)) };
      });
      return { tools, texts: [stringOr(found.text, '')] };
    },
  };
}

/** Scripts find each tool's text and declaration in `ALL_TOOLS`. */
export const byCatalog: Access = behindCode(
  ({ name, description }) => name === 'exec' && description.includes('ALL_TOOLS'),
  (server) => `const found = { tools: ALL_TOOLS.filter(({ name }) => /^(?=mcp)${prefixOf(server)}/.test(name)) };`,
);

/** Scripts ask `api()` about a tool, and `describeNamespace()` about a server. */
export const byApi: Access = {
  ...behindCode(
    ({ name }) => name === 'codemode',
    (server) => `
const space = await describeNamespace(${JSON.stringify(`mcp__${server}`)}).catch(() => undefined);
const found = { text: space?.instructions, tools: [] };
for (const name of space?.tools ?? []) found.tools.push({ name, description: await api(name) });`,
  ),
  *search(door, query, limit) {
    const asked = `searchTools(${JSON.stringify(query)}, ${JSON.stringify({ limit })})`;
    return arrayOr(yield* evaluate(door, `const found = (await ${asked}).map(({ name }) => name);`)).map(String);
  },
};
