import { arrayOr, canonicalJson, type Json, type JsonObject, textOf } from '../json.js';
import { unique } from '../lists.js';
import { excerpt, listOf, wordChange } from '../text.js';
import { ownTypes } from './shape.js';

/** One way in which two schemas differ. Where that cannot be worked out, it both narrows and widens. */
export interface KeywordChange {
  /** Empty for the root. */
  path: string;
  /** The rest of a sentence that starts with the path. */
  text: string;
  /** The new schema may refuse a value that the old one took. */
  narrows: boolean;
  /** The new schema may take a value that the old one refused. */
  widens: boolean;
}

const WORDING = ['description', 'title', 'default', 'examples', 'deprecated', 'readOnly', 'writeOnly', '$comment'];
/** These matter only through the `$ref`s that use them. */
const UNSEEN = ['$defs', 'definitions', '$schema', '$id'];
const FLOORS = ['minimum', 'exclusiveMinimum', 'minLength', 'minItems', 'minProperties'];
const CEILINGS = ['maximum', 'exclusiveMaximum', 'maxLength', 'maxItems', 'maxProperties'];
const PLAIN_LIMITS = ['pattern', 'format', 'multipleOf', 'uniqueItems'];
export const LIMIT_KEYWORDS = [...FLOORS, ...CEILINGS, ...PLAIN_LIMITS];
const ALL_TYPES = ['null', 'boolean', 'string', 'number', 'integer', 'array', 'object'];

export const same = (a: Json | undefined, b: Json | undefined): boolean => canonicalJson(a) === canonicalJson(b);
const show = (value: Json | undefined): string => (value === undefined ? 'none' : excerpt(JSON.stringify(value), 60));
const isWording = (keyword: string): boolean => WORDING.includes(keyword) || keyword.startsWith('x-');
export const constrains = (keyword: string): boolean => !isWording(keyword) && !UNSEEN.includes(keyword);
export const difference = (path: string, text: string, narrows: boolean, widens: boolean): KeywordChange => ({
  path,
  text,
  narrows,
  widens,
});

export function wording(a: JsonObject, b: JsonObject, path: string): KeywordChange[] {
  const keywords = unique([...Object.keys(a), ...Object.keys(b)]).filter(
    (keyword) => isWording(keyword) && !same(a[keyword], b[keyword]),
  );
  return keywords.map((keyword) => {
    const change =
      keyword === 'description'
        ? wordChange(textOf(a[keyword] ?? ''), textOf(b[keyword] ?? ''))
        : `${show(a[keyword])} → ${show(b[keyword])}`;
    return difference(path, `has a changed ${keyword}: ${change}`, false, false);
  });
}

export function types(a: JsonObject, b: JsonObject, path: string): KeywordChange[] {
  const [olds, news] = [a, b].map((schema) => (schema.type === undefined ? ALL_TYPES : ownTypes(schema))) as [
    string[],
    string[],
  ];
  const lacks = (list: string[]) => (type: string) =>
    !list.includes(type) && !(type === 'integer' && list.includes('number'));
  const [narrows, widens] = [olds.some(lacks(news)), news.some(lacks(olds))];
  const name = (list: string[]): string => (list === ALL_TYPES ? 'any' : list.join(' or '));
  return narrows || widens
    ? [difference(path, `changed type from ${name(olds)} to ${name(news)}`, narrows, widens)]
    : [];
}

export function choices(a: JsonObject, b: JsonObject, path: string): KeywordChange[] {
  const valuesOf = ({ const: only, enum: list }: JsonObject): string[] | null => {
    const listed = list === undefined ? null : arrayOr(list).map(canonicalJson);
    return only === undefined ? listed : [canonicalJson(only)].filter((value) => listed?.includes(value) ?? true);
  };
  const [olds, news] = [valuesOf(a), valuesOf(b)];
  if (!olds || !news) {
    if (olds === news) return [];
    return [
      difference(
        path,
        news ? `is now limited to ${listOf(news, 6)}` : 'is no longer limited to a list of values',
        news !== null,
        news === null,
      ),
    ];
  }
  const [lost, gained] = [olds.filter((value) => !news.includes(value)), news.filter((value) => !olds.includes(value))];
  return [
    ...(lost.length > 0 ? [difference(path, `no longer allows ${listOf(lost, 6)}`, true, false)] : []),
    ...(gained.length > 0 ? [difference(path, `now also allows ${listOf(gained, 6)}`, false, true)] : []),
  ];
}

export function limits(a: JsonObject, b: JsonObject, path: string): KeywordChange[] {
  const changed = LIMIT_KEYWORDS.filter((keyword) => !same(a[keyword], b[keyword]));
  return changed.map((keyword) => {
    const [was, is] = [a[keyword], b[keyword]];
    const text = `changed ${keyword} from ${show(was)} to ${show(is)}`;
    if (PLAIN_LIMITS.includes(keyword) || typeof was !== 'number' || typeof is !== 'number')
      return difference(path, text, is !== undefined, was !== undefined);
    const tighter = FLOORS.includes(keyword) ? is > was : is < was;
    return difference(path, text, tighter, !tighter);
  });
}
