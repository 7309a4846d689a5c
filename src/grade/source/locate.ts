import { readFileSync } from 'node:fs';
import { relative, sep } from 'node:path';
import { groupBy } from '../../base/lists.js';
import type { ServerTarget } from '../../mcp/target/target.js';
import type { Code, Framework } from '../evidence/code.js';
import { sourceFilesIn, sourceFolderOf } from './files.js';

/** The ways in which a tool gets its name, the surest first. The name is the last group. */
const DEFINITIONS: RegExp[] = [
  /\b(?:registerTool|addTool|NewTool|tool)\(\s*(?:name\s*=\s*)?["'`]([^"'`\n]+)["'`]/dg,
  /^[ \t]*@[\w.]*\btool\b[\s\S]{0,2000}?^[ \t]*(?:async )?def (\w+)/dgm,
  /\bname"?\s*[:=]\s*["'`]([^"'`\n]+)["'`]/dgi,
  /\b(?:def|fn) (\w+)\(/dg,
];

/** By what a project imports, and by the API that it adds its tools with. */
const SIGNS: [Framework, imports: RegExp, adds: RegExp][] = [
  ['fastmcp', /^\s*(from|import) fastmcp\b/m, /@[\w.]+\.tool\b|\.(add_)?tool\(/],
  ['python-sdk', /^\s*from mcp\.server\b/m, /@[\w.]+\.tool\b|\.add_tool\(/],
  ['typescript-sdk', /["']@modelcontextprotocol\/(sdk|server)\b/, /\.(registerTool|tool)\(/],
  ['go-sdk', /"github\.com\/modelcontextprotocol\/go-sdk\//, /\bmcp\.AddTool\(/],
];

function textOf(path: string): string {
  try {
    return readFileSync(path, 'utf8');
  } catch {
    return '';
  }
}

/** Finds where each tool is defined, by reading the server's source as text. */
export function locateTools(target: ServerTarget, names: string[]): Code | undefined {
  const folder = sourceFolderOf(target);
  const files = (folder ? sourceFilesIn(folder) : [])
    .map((path) => ({ file: relative('.', path).replaceAll(sep, '/'), text: textOf(path) }))
    .filter(({ text }) => /tool/i.test(text));
  const wanted = new Set(names);
  const tools: Code['tools'] = [];
  for (const pattern of DEFINITIONS)
    for (const { file, text } of wanted.size > 0 ? files : [])
      for (const { 1: name = '', indices } of text.matchAll(pattern))
        if (wanted.delete(name)) tools.push({ name, file, line: text.slice(0, indices?.[1]?.[0]).split('\n').length });
  const [main] = [...groupBy(tools, ({ file }) => file).values()].sort((a, b) => b.length - a.length);
  if (!main) return undefined;
  const own = files.filter(({ file }) => tools.some((tool) => tool.file === file));
  const signOf = (importers: typeof files): (typeof SIGNS)[number] | undefined =>
    SIGNS.find(
      ([, imports, adds]) =>
        importers.some(({ text }) => imports.test(text)) && own.some(({ text }) => adds.test(text)),
    );
  return { framework: (signOf(own) ?? signOf(files))?.[0] ?? null, main: main[0].file, tools };
}
