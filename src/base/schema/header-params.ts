import { type JsonObject, textOf } from '../json.js';
import { ownTypes } from './shape.js';
import { objectNodes, type SchemaNode, walk } from './walk.js';

/** An input that `x-mcp-header` asks clients to mirror into an HTTP header. */
export interface HeaderParam {
  header: string;
  path: string;
  /** The property names that lead to the input. */
  keys: string[];
  /** Why the specification forbids this use, if it does. */
  fault: string | null;
}

export const HTTP_TOKEN: RegExp = /^[!#$%&'*+.^_`|~\w-]+$/;

function propertyChain(node: SchemaNode): string[] | null {
  if (!node.parent) return [];
  const above = node.keyword === 'properties' ? propertyChain(node.parent) : null;
  return above && [...above, node.name ?? ''];
}

export function headerParams(root: JsonObject): HeaderParam[] {
  const seen = new Set<string>();
  const marked = objectNodes(walk(root)).filter((node) => node.schema['x-mcp-header'] !== undefined);
  return marked.map((node) => {
    const value = node.schema['x-mcp-header'];
    const header = textOf(value);
    const keys = propertyChain(node);
    const types = ownTypes(node.schema).filter((type, _, all) => type !== 'null' || all.length === 1);
    let fault: string | null = null;
    if (typeof value !== 'string' || !HTTP_TOKEN.test(header)) fault = 'is not a valid header name';
    else if (seen.has(header.toLowerCase())) fault = 'is used twice';
    else if (!keys?.length) fault = 'is not reached through properties alone';
    else if (types.some((type) => !['string', 'integer', 'boolean'].includes(type))) {
      fault = 'is on an input that is not a string, an integer or a boolean';
    }
    seen.add(header.toLowerCase());
    return { header, path: node.path, keys: keys ?? [], fault };
  });
}
