import { arrayOr, canonicalJson, isObject, type Json, type JsonObject, objectOr } from '../../base/json.js';
import { facetsOf } from '../../base/schema/shape.js';

/** A place in the arguments, as the server describes it and as the override does. */
interface SchemaPair {
  own: (Json | undefined)[];
  served: (Json | undefined)[];
}

/** The schemas that surely describe a value. A union's branch does so only if the others are null. */
function sureFacets(root: JsonObject, schemas: SchemaPair['served']): JsonObject[] {
  const facets = new Set(schemas.flatMap((schema) => facetsOf(root, schema, ['allOf'])));
  // A set visits what is added to it meanwhile.
  for (const { anyOf, oneOf } of facets) {
    const branches = arrayOr(anyOf ?? oneOf).filter((branch) => objectOr(branch).type !== 'null');
    if (branches.length === 1) for (const facet of facetsOf(root, branches[0], ['allOf'])) facets.add(facet);
  }
  return [...facets];
}

const demands = (facets: JsonObject[], name: string): boolean =>
  facets.some(({ required }) => arrayOr(required).includes(name));

/**
 * The arguments with each default that the served schema promises and the server's own does not. Both schemas go by
 * the server's names. A nested default is filled in only where its object is given.
 */
export function withDefaults(args: JsonObject, ownRoot: JsonObject, servedRoot: JsonObject): JsonObject {
  const anyFacets = (schemas: SchemaPair['own']): JsonObject[] =>
    schemas.flatMap((schema) => facetsOf(ownRoot, schema));

  const fill = (value: Json | undefined, place: SchemaPair): Json | undefined => {
    if (typeof value !== 'object' || value === null) return value;
    const [own, served] = [anyFacets(place.own), sureFacets(servedRoot, place.served)];
    const inner = (pick: (facet: JsonObject) => Json | undefined): SchemaPair => ({
      own: own.map(pick),
      served: served.map(pick),
    });
    if (!isObject(value))
      return value.map(
        (item) =>
          fill(
            item,
            inner(({ items }) => items),
          ) ?? null,
      );

    const names = new Set(served.flatMap(({ properties }) => Object.keys(objectOr(properties))));
    const entries = [...names].flatMap((name) => {
      const field = inner(({ properties }) => objectOr(properties)[name]);
      if (Object.hasOwn(value, name)) return [[name, fill(value[name], field)]];
      const promised = sureFacets(servedRoot, field.served).find((facet) => facet.default !== undefined)?.default;
      const isServersOwn = anyFacets(field.own).some(
        (facet) => canonicalJson(facet.default) === canonicalJson(promised),
      );
      // The server does not apply even its own default to an input that it requires.
      const isMadeOptional = demands(sureFacets(ownRoot, place.own), name) && !demands(served, name);
      return promised === undefined || (isServersOwn && !isMadeOptional) ? [] : [[name, promised]];
    });
    return { ...value, ...Object.fromEntries(entries) };
  };
  return objectOr(fill(args, { own: [ownRoot], served: [servedRoot] }));
}
