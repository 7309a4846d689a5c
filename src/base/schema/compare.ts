import { arrayOr, isObject, type Json, type JsonObject, objectOr, textOf } from '../json.js';
import { memoize, unique } from '../lists.js';
import { formatNumber } from '../text.js';
import {
  choices,
  constrains,
  difference,
  type KeywordChange,
  LIMIT_KEYWORDS,
  limits,
  same,
  types,
  wording,
} from './keyword-changes.js';
import { addedAt, adds, differs, type PairFinding, PairGraph, pathTo } from './pair-graph.js';
import { resolveRef } from './refs.js';

const HANDLED = ['type', 'enum', 'const', 'properties', 'required', 'additionalProperties', 'items', 'anyOf'];
/** With these, what one keyword allows depends on its neighbours. */
const ENTANGLING = ['patternProperties', 'unevaluatedProperties', 'unevaluatedItems'];
const MAX_STEPS = 200_000;
const MAX_HOPS = 20;
/** Pairs are known by identity, so `true` and an absent schema are always this one object. */
const ANYTHING: JsonObject = {};

class PastLimit extends Error {}

/**
 * How `after` differs from `before`. A property that is new and optional narrows nothing: a caller is taken to send only
 * the properties that a schema declares.
 */
export function compareSchemas(before: JsonObject, after: JsonObject): KeywordChange[] {
  try {
    return new SchemaComparison(before, after).differences();
  } catch (error) {
    if (!(error instanceof PastLimit)) throw error;
    if (same(before, after)) return [];
    const text = `is too large to compare: it is past our limit of ${formatNumber(MAX_STEPS)} pairs of subschemas`;
    return [difference('', text, true, true)];
  }
}

class SchemaComparison {
  private readonly graph = new PairGraph((a, b, path) => this.definitions(a, b, path));
  private steps = 0;

  constructor(
    private readonly oldRoot: JsonObject,
    private readonly newRoot: JsonObject,
  ) {}

  differences(): KeywordChange[] {
    return this.graph.differences(() => this.compare(this.oldRoot, this.newRoot, '', true));
  }

  /** What a `$ref` leads to is left to the graph, which compares each pair of definitions by itself. */
  private compare(before: Json | undefined, after: Json | undefined, path: string, isRoot = false): PairFinding[] {
    if (++this.steps > MAX_STEPS) throw new PastLimit();
    if (before === false || after === false) {
      const text = after === false ? 'is no longer allowed' : 'is now allowed';
      return before === after ? [] : [difference(path, text, after === false, before === false)];
    }
    const [a, b] = [follow(this.oldRoot, before), follow(this.newRoot, after)];
    const reworded = wording(a.worded, b.worded, path);
    if (!isRoot && !a.isReferred && !b.isReferred)
      return [...reworded, ...this.definitions(a.definition, b.definition, path)];
    const linked = this.graph.link(a.definition, b.definition, path);
    const shared = wording(a.definition, b.definition, path).map(({ text }) => text);
    return [...reworded.map((one) => (shared.includes(one.text) ? { ...one, about: linked.link } : one)), linked];
  }

  private definitions(a: JsonObject, b: JsonObject, path: string): PairFinding[] {
    const found = a.anyOf || b.anyOf ? this.unions(a, b, path) : this.constraints(a, b, path);
    const entangled = ENTANGLING.some((keyword) => keyword in a || keyword in b);
    return entangled && !same(strip(a), strip(b))
      ? [...found, difference(path, 'has changed constraints', true, true)]
      : found;
  }

  private constraints(a: JsonObject, b: JsonObject, path: string): PairFinding[] {
    const known = [...HANDLED, ...LIMIT_KEYWORDS];
    const others = unique([...Object.keys(a), ...Object.keys(b)]).filter(
      (keyword) => constrains(keyword) && !known.includes(keyword),
    );
    const isTuple = Array.isArray(a.items) || Array.isArray(b.items);
    const inner = (keyword: string, at: string): PairFinding[] =>
      a[keyword] === undefined && b[keyword] === undefined ? [] : this.compare(a[keyword], b[keyword], at);
    return [
      ...types(a, b, path),
      ...choices(a, b, path),
      ...limits(a, b, path),
      ...this.properties(a, b, path),
      ...inner('additionalProperties', pathTo(path, '*')),
      ...(isTuple ? [] : inner('items', `${path}[]`)),
      ...[...others, ...(isTuple ? ['items'] : [])].flatMap((keyword) =>
        this.opaque(keyword, a[keyword], b[keyword], path),
      ),
    ];
  }

  /** A keyword such as `oneOf` or `not`, under which even a loosening can refuse more. */
  private opaque(
    keyword: string,
    a: Json | undefined,
    b: Json | undefined,
    path: string,
    name = keyword,
  ): PairFinding[] {
    // A `$ref` among other constraints is one more part of an `allOf`.
    const leadsOn = (root: JsonObject, $ref: Json | undefined): boolean => follow(root, { $ref }).isReferred;
    if (keyword === '$ref' && leadsOn(this.oldRoot, a) && leadsOn(this.newRoot, b))
      return this.opaque('allOf', { $ref: a }, { $ref: b }, path, keyword);
    const [olds, news] = [[a].flat(), [b].flat()];
    const changed = [difference(path, `has a changed "${name}"`, true, true)];
    const holdsSchemas = /^(oneOf|allOf|not|if|then|else|contains|prefixItems|items|propertyNames)$/.test(keyword);
    if (!holdsSchemas) {
      const refsHold = !JSON.stringify([a, b]).includes('"$ref"') && keyword !== '$ref';
      return same(a, b) && (refsHold || same(this.oldRoot, this.newRoot)) ? [] : changed;
    }
    if (a === undefined || b === undefined || olds.length !== news.length) return changed;
    const inside = olds.flatMap((one, index) => this.compare(one, news[index], path));
    const onlyWording = inside.every((one) => !one.narrows && !one.widens && !adds(one));
    return onlyWording ? inside : changed;
  }

  private unions(a: JsonObject, b: JsonObject, path: string): PairFinding[] {
    const parts = (schema: JsonObject): [Json[], JsonObject] => {
      const { anyOf, ...rest } = schema;
      return anyOf ? [arrayOr(anyOf), rest] : [[strip(schema)], {}];
    };
    const [[olds, oldRest], [news, newRest]] = [parts(a), parts(b)];
    // An input that one part of a union declared is not new to callers when another part starts to constrain it.
    const declared = [oldRest, ...olds].flatMap((part) =>
      Object.keys(objectOr(follow(this.oldRoot, part).definition.properties)),
    );
    const known = (found: PairFinding[]): PairFinding[] =>
      found.flatMap((one) => {
        const tightened = addedAt(path, one)
          .filter((name) => declared.includes(name))
          .map((name) => difference(pathTo(path, name), 'has new constraints', true, false));
        return one.link || tightened.length === 0 ? [one, ...tightened] : tightened;
      });
    const around = known(this.constraints(oldRest, newRest, path));
    // Most unions keep their branches, and are spared comparing each with every other.
    const inOrder =
      olds.length === news.length ? olds.flatMap((one, index) => known(this.compare(one, news[index], path))) : null;
    const isTwin = (found: PairFinding[]): boolean => found.every((one) => !one.narrows && !one.widens);
    if (inOrder && isTwin(inOrder)) return [...around, ...inOrder];
    const grid = olds.map((one) => news.map((other) => known(this.compare(one, other, path))));
    const narrows = grid.some((row) => row.every((found) => found.some((one) => one.narrows)));
    const widens = news.some((_, column) => grid.every((row) => row[column]?.some((one) => one.widens)));
    // Branches that only moved or were added are best told as a whole.
    if (inOrder && inOrder.some((one) => one.narrows) === narrows && inOrder.some((one) => one.widens) === widens)
      return [...around, ...inOrder];
    const text = narrows ? 'no longer takes every form that it did' : 'takes more forms';
    const size = (found: PairFinding[]): number => found.filter(differs).length;
    const reworded = grid.flatMap((row) => row.filter(isTwin).sort((x, y) => size(x) - size(y))[0] ?? []);
    return [...around, ...(narrows || widens ? [difference(path, text, narrows, widens)] : []), ...reworded];
  }

  private properties(a: JsonObject, b: JsonObject, path: string): PairFinding[] {
    const [olds, news] = [objectOr(a.properties), objectOr(b.properties)];
    const at = (name: string): string => pathTo(path, name);
    const [wasRequired, isRequired] = [a, b].map((schema) => arrayOr(schema.required).map(textOf)) as [
      string[],
      string[],
    ];
    const added = new Set(Object.keys(news).filter((name) => !Object.hasOwn(olds, name)));
    const found = Object.keys(olds).flatMap((name): PairFinding | PairFinding[] => {
      if (Object.hasOwn(news, name)) return this.compare(olds[name], news[name], at(name));
      const heir = [...added].find((other) => same(strip(objectOr(olds[name])), strip(objectOr(news[other]))));
      if (heir !== undefined) added.delete(heir);
      return difference(at(name), heir === undefined ? 'was removed' : `was renamed to ${heir}`, true, true);
    });
    for (const name of added) {
      const demanded = isRequired.includes(name) && !wasRequired.includes(name);
      // In a map, or if it was required, the old schema did speak of this name.
      const wasFreeForm = path !== '' && Object.keys(olds).length === 0;
      const wasKnown =
        wasFreeForm || wasRequired.includes(name) || Object.keys(objectOr(a.additionalProperties)).length > 0;
      const tightened =
        wasKnown && this.compare(a.additionalProperties, news[name], at(name)).some(({ narrows }) => narrows);
      const text = `is new and ${isRequired.includes(name) ? 'required' : 'optional'}`;
      found.push({ ...difference(at(name), text, demanded || tightened, false), added: name });
    }
    const stays = (name: string): boolean => Object.hasOwn(olds, name) === Object.hasOwn(news, name);
    for (const name of unique([...wasRequired, ...isRequired]).filter(stays)) {
      const [was, is] = [wasRequired.includes(name), isRequired.includes(name)];
      if (was !== is) found.push(difference(at(name), is ? 'is now required' : 'is now optional', is, was));
    }
    return found;
  }
}

/** Always the same object for the same schema, since pairs are known by identity. */
const strip = memoize(
  (schema: JsonObject): JsonObject =>
    Object.keys(schema).every(constrains)
      ? schema
      : Object.fromEntries(Object.entries(schema).filter(([keyword]) => constrains(keyword))),
);

interface Followed {
  definition: JsonObject;
  /** The definition, with the wording that stands beside the `$ref`s to it. */
  worded: JsonObject;
  isReferred: boolean;
}

/** A `$ref` with nothing but wording beside it is the schema that it points to. */
function follow(root: JsonObject, schema: Json | undefined, hops = 0): Followed {
  const own = isObject(schema) ? schema : ANYTHING;
  const { $ref, allOf, ...rest } = own;
  const isPlain = hops < MAX_HOPS && !Object.keys(rest).some(constrains);
  // Older generators wrap a `$ref` in an `allOf` to put wording beside it.
  const wrapped = $ref === undefined && arrayOr(allOf).length === 1 ? arrayOr(allOf)[0] : undefined;
  const referred = typeof $ref === 'string' && allOf === undefined ? resolveRef(root, $ref) : undefined;
  const target = isPlain ? (wrapped ?? referred) : undefined;
  if (!isObject(target)) return { definition: own, worded: own, isReferred: false };
  const { definition, worded } = follow(root, target, hops + 1);
  return { definition, worded: { ...worded, ...rest }, isReferred: true };
}
