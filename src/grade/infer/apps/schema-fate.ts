import { arrayOr, canonicalJson, isObject, type Json, type JsonObject, objectOr, textOf } from '../../../base/json.js';
import { unique } from '../../../base/lists.js';
import { choicesOf, descriptionOf, facetsOf, typesOf } from '../../../base/schema/shape.js';
import { escapeRegExp } from '../../../base/text.js';
import { keptOf } from '../../../base/text-overlap.js';
import type { ToolView } from '../../evidence/app-views.js';
import type { SchemaChange } from './types.js';

const CONSTRAINTS = [
  ...['minimum', 'maximum', 'exclusiveMinimum', 'exclusiveMaximum', 'multipleOf', 'minLength', 'maxLength'],
  ...['minItems', 'maxItems', 'pattern', 'format', 'default'],
];
const UNIONS = ['oneOf', 'anyOf', 'allOf'];
/** References can make a small schema unfold without end. */
const MAX_PLACES = 2000;
const MAX_DEPTH = 8;

interface SchemaPlace {
  name: string | null;
  parent: string | null;
  description: string;
  types: string[];
  choices: Json[];
  constraints: [string, Json][];
}

function goesWithoutSaying(keyword: string, value: Json): boolean {
  if (keyword === 'default') return ['null', 'false', '""', '[]', '{}'].includes(JSON.stringify(value));
  if (keyword === 'minLength' || keyword === 'minItems') return Number(textOf(value)) <= 1;
  // Some generators bound every integer by what JavaScript can hold.
  return Math.abs(Number(textOf(value))) >= Number.MAX_SAFE_INTEGER;
}

/** What a schema says of each place in a value, however it is split over references and unions. */
function placesOf(root: JsonObject): Map<string, SchemaPlace> {
  const places = new Map<string, SchemaPlace>();
  const visit = (
    schema: Json | undefined,
    path: string,
    at: Pick<SchemaPlace, 'name' | 'parent'> & { required?: boolean },
    above: JsonObject[][],
  ): void => {
    const facets = facetsOf(root, schema);
    const repeats = above.some((outer) => facets.some((facet) => outer.includes(facet)));
    if (places.has(path) || places.size >= MAX_PLACES || above.length > MAX_DEPTH || repeats) return;
    const constraints = facets.flatMap((facet) =>
      CONSTRAINTS.flatMap((keyword): SchemaPlace['constraints'] => {
        const value = facet[keyword];
        return value === undefined || goesWithoutSaying(keyword, value) ? [] : [[keyword, value]];
      }),
    );
    if (at.required) constraints.push(['required', true]);
    const types = typesOf(root, schema).filter((type) => type !== 'null');
    places.set(path, {
      ...at,
      description: descriptionOf(root, schema),
      types,
      choices: choicesOf(root, schema),
      constraints,
    });
    for (const { properties, items, additionalProperties } of facets) {
      if (isObject(additionalProperties) && Object.keys(additionalProperties).length > 0)
        visit(additionalProperties, `${path}.*`, { name: null, parent: path }, [...above, facets]);
      for (const [name, child] of Object.entries(objectOr(properties)))
        visit(
          child,
          path === '' ? name : `${path}.${name}`,
          { name, parent: path, required: arrayOr(objectOr(schema).required).includes(name) },
          [...above, facets],
        );
      if (isObject(items)) visit(items, `${path}[]`, { name: null, parent: path }, [...above, facets]);
    }
  };
  visit(root, '', { name: null, parent: null }, []);
  return places;
}

/** Answers whether each part of a place is in what the model got. */
interface Seen {
  input: boolean;
  text: string;
  choice(value: Json): boolean;
  constraint(keyword: string, value: Json): boolean;
  types: string[] | null;
}

const plainly = (value: Json): string => (typeof value === 'string' ? value : JSON.stringify(value));

function seenInSchema(place: SchemaPlace | undefined): Seen {
  return {
    input: place !== undefined,
    text: place?.description ?? '',
    choice: (value) => place?.choices.some((one) => plainly(one) === plainly(value)) ?? false,
    constraint: (keyword, value) =>
      place?.constraints.some(([k, v]) => k === keyword && canonicalJson(v) === canonicalJson(value)) ?? false,
    types: place?.types.map((type) => type.toLowerCase()) ?? null,
  };
}

/** Behind code, the model reads a declaration in place of the schema. */
function seenInDeclaration({ name }: SchemaPlace, text: string): Seen {
  const declares = (key: string): boolean => new RegExp(`(?<![\\w$])${escapeRegExp(key)}["']?\\??:`).test(text);
  return {
    input: name === null || declares(name) || declares(JSON.stringify(name).slice(1, -1)),
    text,
    choice: (value) => keptOf(plainly(value), text).whole,
    constraint: (keyword, value) =>
      keyword === 'required' ||
      new RegExp(`${keyword}\\W{1,4}${escapeRegExp(plainly(value).slice(0, 100))}`).test(text),
    types: null,
  };
}

function rootChanges(sent: JsonObject, seen: JsonObject, inputs: string[]): string[] {
  const named = Object.keys(objectOr(seen.properties));
  const shutsInputsOut =
    seen.additionalProperties === false &&
    sent.additionalProperties !== false &&
    inputs.some((name) => !named.includes(name));
  return [
    ...UNIONS.filter((keyword) => arrayOr(sent[keyword]).length > 0 && !seen[keyword]),
    ...(shutsInputsOut ? ['additionalProperties'] : []),
  ];
}

export function schemaChangesOf({ inputSchema, description, seen }: ToolView): SchemaChange[] {
  if (!seen) return [];
  const sent = placesOf(inputSchema);
  const got = isObject(seen.schema) ? placesOf(seen.schema) : null;
  const changes: SchemaChange[] = [];
  const add = (path: string, keyword: string, change: SchemaChange['change'] = 'removed', stated = false): void =>
    void changes.push({ path, keyword, change, stated });
  const lost = new Set<string | null>();
  for (const [path, place] of sent) {
    const shown = got
      ? seenInSchema(got.get(path))
      : seenInDeclaration(place, seen.description.replace(description.trim(), ''));
    if (lost.has(place.parent) || !shown.input) {
      if (!lost.has(place.parent)) add(path, 'input');
      lost.add(path);
      continue;
    }
    if (path === '') continue;
    if (!keptOf(place.description, shown.text).whole) add(path, 'description');
    if (!place.choices.every(shown.choice)) add(path, 'enum');
    if (shown.types && !place.types.every((type) => shown.types?.includes(type))) add(path, 'type', 'rewritten');
    for (const keyword of unique(
      place.constraints.filter(([k, value]) => !shown.constraint(k, value)).map(([k]) => k),
    )) {
      const value = plainly(place.constraints.find(([k]) => k === keyword)?.[1] ?? '');
      add(path, keyword, 'removed', keptOf(value, `${place.description} ${description}`).whole);
    }
  }
  const inputs = [...sent.values()].flatMap(({ name, parent }) => (parent === '' && name !== null ? name : []));
  for (const keyword of isObject(seen.schema) ? rootChanges(inputSchema, seen.schema, inputs) : [])
    add('', keyword, 'rewritten');
  return changes;
}
