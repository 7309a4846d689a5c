import { isObject, type Json, type JsonObject, textOf } from '../json.js';
import { isDefinition, objectNodes, type SchemaNode, walk } from './walk.js';

/** What a `$ref` points to inside `root`, or `undefined`. Nothing is ever fetched. */
export function resolveRef(root: JsonObject, ref: string): Json | undefined {
  const [base = '', fragment = ''] = ref.split('#');
  const find = (test: (schema: JsonObject) => boolean): JsonObject | undefined =>
    objectNodes(walk(root)).find((node) => test(node.schema))?.schema;
  const document = base === '' ? root : find(({ $id }) => $id === base || textOf($id).endsWith(`/${base}`));
  if (fragment === '') return document;
  if (fragment.startsWith('/')) return followPointer(document, fragment);
  return find((schema) => [schema.$anchor, schema.$dynamicAnchor].includes(fragment) || schema.$id === `#${fragment}`);
}

function followPointer(document: Json | undefined, pointer: string): Json | undefined {
  let current = document;
  for (const token of pointer.split('/').slice(1)) {
    const key = decodeToken(token);
    if (typeof current !== 'object' || current === null || !Object.hasOwn(current, key)) return undefined;
    current = (current as JsonObject)[key];
  }
  return current;
}

export function decodeToken(token: string): string {
  const unescaped = token.replaceAll('~1', '/').replaceAll('~0', '~');
  try {
    return decodeURIComponent(unescaped);
  } catch {
    return unescaped;
  }
}

/** The root's `$defs` and `definitions` that no chain of `$ref`s reaches. */
export function unusedDefinitions(root: JsonObject): SchemaNode[] {
  if (!root.$defs && !root.definitions) return [];
  const reached = new Set<Json>();
  // A set visits what is added to it meanwhile. A chain of `$ref`s can be longer than the call stack.
  const targets = new Set([root]);
  for (const schema of targets) {
    for (const node of objectNodes(walk(schema, (child) => !isDefinition(child) && !reached.has(child.schema)))) {
      reached.add(node.schema);
      const ref = node.schema.$ref ?? node.schema.$dynamicRef;
      const target = typeof ref === 'string' ? resolveRef(root, ref) : undefined;
      if (isObject(target) && !reached.has(target)) targets.add(target);
    }
  }
  const isUsed = (schema: JsonObject): boolean => objectNodes(walk(schema)).some((node) => reached.has(node.schema));
  const definitions = objectNodes(walk(root, (node) => isDefinition(node) && node.parent?.parent === null)).slice(1);
  return definitions.filter((node) => !isUsed(node.schema));
}

export function withoutUnusedDefinitions(root: JsonObject): JsonObject {
  const unused = new Set<Json | undefined>(unusedDefinitions(root).map((node) => node.schema));
  if (unused.size === 0) return root;
  const lean = { ...root };
  for (const keyword of ['$defs', 'definitions']) {
    const block = root[keyword];
    if (!isObject(block)) continue;
    const kept = Object.entries(block).filter(([, schema]) => !unused.has(schema));
    if (kept.length > 0) lean[keyword] = Object.fromEntries(kept);
    else delete lean[keyword];
  }
  return lean;
}
