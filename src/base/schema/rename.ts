import { isObject, type Json, type JsonObject, textOf } from '../json.js';
import { decodeToken, resolveRef } from './refs.js';
import { facetsOf } from './shape.js';
import { objectNodes, walk } from './walk.js';

const BY_INPUT_NAME = ['properties', 'dependentRequired', 'dependentSchemas', 'dependencies'];

/** Whether a nested value has the form of the whole, so that top-level names recur inside it. */
export function nestsItself(schema: JsonObject): boolean {
  const facets = new Set<Json | undefined>(facetsOf(schema, schema));
  return objectNodes(walk(schema)).some(
    ({ schema: node }) =>
      !facets.has(node) && typeof node.$ref === 'string' && facets.has(resolveRef(schema, node.$ref)),
  );
}

/** A copy with new names for top-level inputs, wherever the schema speaks of them. */
export function withRenamedInputs(schema: JsonObject, names: Record<string, string>): JsonObject {
  const copy = structuredClone(schema);
  const renamed = (name: Json): Json => (Object.hasOwn(names, textOf(name)) ? (names[textOf(name)] ?? name) : name);
  const facets = new Set<Json | undefined>(facetsOf(copy, copy));
  for (const { schema: node } of objectNodes(walk(copy))) {
    if (typeof node.$ref !== 'string') continue;
    const tokens = node.$ref.split('/');
    const namesInput = (index: number): boolean =>
      tokens[index - 1] === 'properties' && facets.has(resolveRef(copy, tokens.slice(0, index - 1).join('/')));
    const encoded = (name: Json): string =>
      encodeURIComponent(textOf(name).replaceAll('~', '~0').replaceAll('/', '~1'));
    node.$ref = tokens
      .map((token, index) => (namesInput(index) ? encoded(renamed(decodeToken(token))) : token))
      .join('/');
  }
  for (const facet of [...facets].filter(isObject)) {
    for (const keyword of BY_INPUT_NAME) {
      const entries = facet[keyword];
      if (!isObject(entries)) continue;
      facet[keyword] = Object.fromEntries(
        Object.entries(entries).map(([name, value]) => [
          renamed(name),
          Array.isArray(value) ? value.map(renamed) : value,
        ]),
      );
    }
    if (Array.isArray(facet.required)) facet.required = facet.required.map(renamed);
  }
  return copy;
}
