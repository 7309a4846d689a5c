import { arrayOr, isObject, type Json, type JsonObject, objectOr } from '../json.js';
import { unique } from '../lists.js';
import { resolveRef } from './refs.js';
import { objectNodes, walk } from './walk.js';

/** How many `$ref`s are followed to describe one value. */
export const MAX_REFS = 1000;

/** True of most schemas, which can then be spared the general search. */
const standsAlone = (schema: JsonObject): boolean =>
  !('$ref' in schema || 'allOf' in schema || 'anyOf' in schema || 'oneOf' in schema);

/** The schema and all others that describe the same value, through `$ref` and the combinators. */
export function facetsOf(
  root: JsonObject,
  schema: Json | undefined,
  combinators = ['allOf', 'anyOf', 'oneOf'],
): JsonObject[] {
  if (isObject(schema) && standsAlone(schema)) return [schema];
  const facets = new Set<JsonObject>();
  // A chain of `$ref`s can be longer than the call stack.
  const pending = [schema];
  let refs = 0;
  while (pending.length > 0) {
    const current = pending.pop();
    if (!isObject(current) || facets.has(current)) continue;
    facets.add(current);
    for (const keyword of combinators.toReversed())
      for (const branch of arrayOr(current[keyword]).toReversed()) pending.push(branch);
    if (typeof current.$ref === 'string' && refs++ < MAX_REFS) pending.push(resolveRef(root, current.$ref));
  }
  return [...facets];
}

/** Whether some value takes more `$ref`s to describe than are followed. */
export function hasTooManyRefs(root: JsonObject): boolean {
  const countRefs = (schemas: JsonObject[]): number => schemas.filter(({ $ref }) => typeof $ref === 'string').length;
  const schemas = objectNodes(walk(root)).map(({ schema }) => schema);
  if (countRefs(schemas) <= MAX_REFS) return false;
  // A facet of a value that is within the limit is within it too.
  const cleared = new Set<JsonObject>();
  return schemas.some((schema) => {
    const facets = cleared.has(schema) ? [] : facetsOf(root, schema);
    for (const facet of facets) cleared.add(facet);
    return countRefs(facets) > MAX_REFS;
  });
}

/** The types that this one schema names, in order. */
export function ownTypes(schema: JsonObject): string[] {
  return (Array.isArray(schema.type) ? schema.type : [schema.type]).filter((type) => typeof type === 'string');
}

export function typesOf(root: JsonObject, schema: Json | undefined): string[] {
  return unique(facetsOf(root, schema).flatMap(ownTypes));
}

/** Every value that an `enum` or `const` names for this schema. */
export function choicesOf(root: JsonObject, schema: Json | undefined): Json[] {
  return facetsOf(root, schema).flatMap((facet) => (facet.const === undefined ? arrayOr(facet.enum) : [facet.const]));
}

export function descriptionOf(root: JsonObject, schema: Json | undefined): string {
  const texts = facetsOf(root, schema).map((facet) => facet.description);
  return texts.find((text): text is string => typeof text === 'string' && text.trim() !== '') ?? '';
}

/** One plain schema for a value: `$ref` and `allOf` merged in, and the first union branch that is not null. */
export function flatten(root: JsonObject, schema: Json | undefined): JsonObject {
  if (isObject(schema) && standsAlone(schema) && !schema.required && !schema.properties) return { ...schema };
  const parts = new Set<JsonObject>();
  const visit = (current: Json | undefined): void => {
    for (const facet of facetsOf(root, current, ['allOf'])) {
      if (parts.has(facet) || parts.size > MAX_REFS) continue;
      parts.add(facet);
      const branches = arrayOr(facet.anyOf ?? facet.oneOf);
      visit(branches.find((branch) => objectOr(branch).type !== 'null') ?? branches[0]);
    }
  };
  visit(schema);
  let merged: JsonObject = {};
  for (const { $ref, allOf, anyOf, oneOf, ...part } of parts) {
    const required = unique([...arrayOr(merged.required), ...arrayOr(part.required)]);
    const properties = { ...objectOr(merged.properties), ...objectOr(part.properties) };
    merged = { ...part, ...merged };
    if (required.length > 0) merged.required = required;
    if (Object.keys(properties).length > 0) merged.properties = properties;
  }
  return merged;
}

/** The type to generate for a flattened schema: the first one named, or else the one that its keywords imply. */
export function mainType(flat: JsonObject): string {
  const types = ownTypes(flat);
  const named = types.find((type) => type !== 'null') ?? types[0];
  if (named) return named;
  if (flat.properties) return 'object';
  if (flat.items || flat.prefixItems) return 'array';
  return flat.minimum === undefined && flat.maximum === undefined ? 'string' : 'number';
}

export interface Field {
  name: string;
  schema: Json;
  required: boolean;
}

export function fieldsOf(root: JsonObject, schema: Json | undefined): Field[] {
  const flat = flatten(root, schema);
  const required = arrayOr(flat.required);
  return Object.entries(objectOr(flat.properties)).map(([name, child = true]) => ({
    name,
    schema: child,
    required: required.includes(name),
  }));
}
