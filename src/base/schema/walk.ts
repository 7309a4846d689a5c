import { isObject, type Json, type JsonObject } from '../json.js';

const SINGLE = [
  'items',
  'additionalItems',
  'unevaluatedItems',
  'contains',
  'additionalProperties',
  'unevaluatedProperties',
  'propertyNames',
  'not',
  'if',
  'then',
  'else',
];
const LISTS = ['allOf', 'anyOf', 'oneOf', 'prefixItems', 'items'];
const MAPS = ['properties', 'patternProperties', 'dependentSchemas', '$defs', 'definitions'];
const ELEMENTS = new Set(['items', 'prefixItems', 'additionalItems', 'unevaluatedItems', 'contains']);

export interface SchemaNode {
  schema: JsonObject | boolean;
  /** The place in the value, as an author would write it: `filters[].values`. Empty at the root. */
  path: string;
  /** The keyword that holds this schema in its parent. */
  keyword: string | null;
  /** The key under `properties`, `$defs` and the like. */
  name: string | null;
  parent: SchemaNode | null;
}

export type ObjectNode = SchemaNode & { schema: JsonObject };

export function isDefinition(node: SchemaNode): boolean {
  return node.keyword === '$defs' || node.keyword === 'definitions';
}

function pathOf(parent: string, keyword: string, name: string | null): string {
  const join = (part: string): string => (parent === '' ? part : `${parent}.${part}`);
  if (ELEMENTS.has(keyword)) return `${parent}[]`;
  if (keyword === 'properties') return join(name ?? '');
  if (keyword === '$defs' || keyword === 'definitions') return join(`${keyword}.${name}`);
  return keyword === 'additionalProperties' || keyword === 'patternProperties' ? join('*') : parent;
}

function childrenOf(parent: SchemaNode): SchemaNode[] {
  const children: SchemaNode[] = [];
  const add = (schema: Json | undefined, keyword: string, name: string | null = null): void => {
    if (!isObject(schema) && typeof schema !== 'boolean') return;
    children.push({ schema, path: pathOf(parent.path, keyword, name), keyword, name, parent });
  };
  for (const [keyword, value] of Object.entries(parent.schema)) {
    if (Array.isArray(value)) {
      if (LISTS.includes(keyword)) for (const item of value) add(item, keyword);
    } else if (SINGLE.includes(keyword)) {
      add(value, keyword);
    } else if (MAPS.includes(keyword) && isObject(value)) {
      for (const [name, child] of Object.entries(value)) add(child, keyword, name);
    }
  }
  return children;
}

/**
 * Every subschema, found by position, so that an input named `type` or `items` is never taken for a keyword.
 * A `$ref` is not followed.
 */
export function walk(root: JsonObject, enter: (node: SchemaNode) => boolean = () => true): SchemaNode[] {
  const nodes: SchemaNode[] = [];
  const visit = (node: SchemaNode): void => {
    nodes.push(node);
    for (const child of childrenOf(node)) if (enter(child)) visit(child);
  };
  visit({ schema: root, path: '', keyword: null, name: null, parent: null });
  return nodes;
}

export function objectNodes(nodes: SchemaNode[]): ObjectNode[] {
  return nodes.filter((node): node is ObjectNode => isObject(node.schema));
}
