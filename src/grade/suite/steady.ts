import { isObject, type Json } from '../../base/json.js';
import { stemsOf } from '../../base/words.js';
import { TIMING_FIELD } from '../../lexicon/records.js';

const CHANGING: [RegExp, string][] = [
  [/\b[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}\b/gi, '<uuid>'],
  [/\b\d{4}-\d\d-\d\d[T ]\d\d:\d\d(:\d\d([.,]\d+)?)?( ?(Z|UTC|[+-]\d\d:?\d\d))?|\b\d\d?:\d\d:\d\d(\.\d+)?/g, '<time>'],
  [/\b(\d{4}[/.]\d\d?[/.]\d\d?|\d\d?[/.]\d\d?[/.]\d{4}),? \D{0,3}<time>( [AP]M)?/g, '<time>'],
  [/\b1[6-9]\d{8}(\d{3}|\.\d+)?\b/g, '<time>'],
  [/\b(?=[a-f]*\d)(?=\d*[a-f])[\da-f]{24,}\b/g, '<hex>'],
  [/\b\d[\d.]{0,15} ?(ms|µs|milliseconds)\b/g, '<duration>'],
];

export const withoutChanging = (text: string): string =>
  CHANGING.reduce((rest, [pattern, mask]) => rest.replace(pattern, mask), text);

/** A value with a mask in the place of what changes from run to run, and of each of `paths`. `*` is any key or item. */
export function steadied(value: Json, paths: string[][] = []): Json {
  if (paths.some((path) => path.length === 0)) return '<masked>';
  const inner = (key: string, child: Json = null): Json =>
    typeof child === 'number' && TIMING_FIELD.test(stemsOf(key).join(' '))
      ? '<duration>'
      : steadied(
          child,
          paths.flatMap(([first, ...rest]) => (first === key || first === '*' ? [rest] : [])),
        );
  if (Array.isArray(value)) return value.map((item, at) => inner(String(at), item));
  if (isObject(value)) return Object.fromEntries(Object.entries(value).map(([key, child]) => [key, inner(key, child)]));
  const masked = withoutChanging(String(value));
  return masked === String(value) ? value : masked;
}
