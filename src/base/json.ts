export type Json = null | boolean | number | string | Json[] | JsonObject;
export interface JsonObject {
  [key: string]: Json | undefined;
}

/** Deeper values would overflow the stack of every recursive reader, `JSON.stringify` included. */
export const MAX_JSON_DEPTH = 200;

export function isObject(value: unknown): value is JsonObject {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

export function objectOr(value: unknown): JsonObject {
  return isObject(value) ? value : {};
}

export function arrayOr(value: Json | undefined): Json[] {
  return Array.isArray(value) ? value : [];
}

export function stringOr<T>(value: unknown, fallback: T): string | T {
  return typeof value === 'string' ? value : fallback;
}

/** A key may be foreign text, such as `constructor`, which every object inherits. */
export function ownValue<T>(record: Record<string, T> | null | undefined, key: string): T | undefined {
  return record && Object.hasOwn(record, key) ? record[key] : undefined;
}

/** The value of a JSON text, or `undefined` if it is not JSON. Check its depth before walking it. */
export function parseAnyDepth(text: string): Json | undefined {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

/** The value of a JSON text, or `undefined` if it is not JSON or is nested past the limit. */
export function parseJson(text: string): Json | undefined {
  const value = parseAnyDepth(text);
  return isTooDeep(value) ? undefined : value;
}

export function isTooDeep(value: unknown, depth = 0): boolean {
  if (typeof value !== 'object' || value === null) return false;
  return depth >= MAX_JSON_DEPTH || Object.values(value).some((child) => isTooDeep(child, depth + 1));
}

/** JSON with sorted keys, so that equal values give equal text. */
export function canonicalJson(value: Json | undefined): string {
  const sorted = (_key: string, inner: unknown): unknown =>
    isObject(inner) ? Object.fromEntries(Object.entries(inner).sort(([a], [b]) => (a < b ? -1 : 1))) : inner;
  return JSON.stringify(value, sorted) ?? 'undefined';
}

/** Whether `value` equals `part`, but for further keys in its objects. */
export function holds(value: Json | undefined, part: Json | undefined): boolean {
  if (Array.isArray(part))
    return (
      Array.isArray(value) && value.length === part.length && part.every((item, index) => holds(value[index], item))
    );
  return isObject(part)
    ? isObject(value) && Object.entries(part).every(([key, inner]) => holds(value[key], inner))
    : value === part;
}

/** The values at a dotted path. `*` stands for each item of a list, and `length` for their number. */
export function valuesAt(value: Json | undefined, path: string): Json[] {
  const stepInto = (current: Json | undefined, step: string): (Json | undefined)[] => {
    if (typeof current !== 'object' || current === null) return [];
    return step === '*' ? Object.values(current) : Object.hasOwn(current, step) ? [(current as JsonObject)[step]] : [];
  };
  const steps = path
    .replace(/\[(\d+|\*)\]/g, '.$1')
    .split('.')
    .filter(Boolean);
  return steps
    .reduce((found, step) => found.flatMap((one) => stepInto(one, step)), [value])
    .filter((one) => one !== undefined);
}

export interface Leaf {
  path: (string | number)[];
  value: string | number | boolean | null;
}

export function leaves(value: Json | undefined): Leaf[] {
  const found: Leaf[] = [];
  const path: Leaf['path'] = [];
  const visit = (current: Json | undefined): void => {
    if (Array.isArray(current)) current.forEach(enter);
    else if (isObject(current)) for (const key of Object.keys(current)) enter(current[key], key);
    else if (current !== undefined) found.push({ path: path.slice(), value: current });
  };
  const enter = (child: Json | undefined, step: string | number): void => {
    path.push(step);
    visit(child);
    path.pop();
  };
  visit(value);
  return found;
}

type Change = (text: string) => string;

/** A copy of `value` with every string passed through `change`, and every key through `changeKey`. */
export function mapStrings<T>(value: T, change: Change, changeKey: Change): T {
  if (typeof value === 'string') return change(value) as T;
  if (Array.isArray(value)) return value.map((item) => mapStrings(item, change, changeKey)) as T;
  if (!isObject(value)) return value;
  const entries = Object.entries(value).map(([key, child]) => [changeKey(key), mapStrings(child, change, changeKey)]);
  return Object.fromEntries(entries) as T;
}

/** Every string and key in the value, once each. */
export function stringsIn(value: unknown, found: Set<string> = new Set()): Set<string> {
  if (typeof value === 'string') found.add(value);
  else if (Array.isArray(value)) for (const item of value) stringsIn(item, found);
  else if (isObject(value)) for (const key of Object.keys(value)) stringsIn(value[key], found.add(key));
  return found;
}

/** `String` for foreign JSON. `String` itself throws on an object that has a key named `toString`. */
export const textOf = (value: unknown): string =>
  typeof value === 'object' && value !== null ? JSON.stringify(value) : String(value);
