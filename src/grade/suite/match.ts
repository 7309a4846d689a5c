// Comparing a result with what a test expects of it.
import { messageOf } from '../../base/errors.js';
import { canonicalJson, isObject, type Json, objectOr, ownValue } from '../../base/json.js';
import { didYouMean } from '../../base/text.js';

export interface Mismatch {
  path: (string | number)[];
  expected: Json | undefined;
  got: Json | undefined;
}

export interface Flaw {
  path: (string | number)[];
  message: string;
}

interface Matcher {
  holds(value: Json | undefined, operand: Json): boolean;
  /** What its operand must be, unless that is an expectation itself or any value. */
  takes?: [what: string, accepts: (operand: Json) => boolean];
}

const TYPES = ['string', 'number', 'boolean', 'array', 'object', 'null'];
export const typeOf = (value: Json | undefined): string =>
  value === null ? 'null' : Array.isArray(value) ? 'array' : typeof value;
const matches = (value: Json | undefined, expected: Json): boolean => mismatches(value, expected).length === 0;
const isReference = (operand: Json): boolean => typeof operand === 'string' && /^\{\{.*\}\}$/.test(operand);
const namesFields = (expected: Json): boolean => Object.keys(objectOr(expected)).some((key) => !key.startsWith('$'));
const A_NUMBER: Matcher['takes'] = ['a number', (operand) => typeof operand === 'number' || isReference(operand)];

const MATCHERS: Record<string, Matcher> = {
  $equals: { holds: (value, operand) => canonicalJson(value) === canonicalJson(operand) },
  $matches: {
    holds: (value, operand) =>
      /string|number/.test(typeof value) && new RegExp(String(operand), 'm').test(String(value)),
    takes: ['a pattern', (operand) => typeof operand === 'string' && operand !== ''],
  },
  $contains: {
    holds: (value, operand) =>
      typeof value === 'string'
        ? typeof operand !== 'object' && value.includes(String(operand))
        : Array.isArray(value) && value.some((item) => matches(item, operand)),
    takes: ['a text or an item', (operand) => operand !== '' && operand !== null],
  },
  $length: {
    holds: (value, operand) => (typeof value === 'string' || Array.isArray(value)) && matches(value.length, operand),
    takes: [
      'a number, or $min and $max',
      (operand) => A_NUMBER[1](operand) || Object.keys(objectOr(operand)).length > 0,
    ],
  },
  $absent: {
    holds: (value, operand) => (value === undefined) === operand,
    takes: ['true or false', (operand) => typeof operand === 'boolean'],
  },
  $not: {
    holds: (value, operand) =>
      value !== undefined && (isObject(value) || !namesFields(operand)) && !matches(value, operand),
  },
  $type: {
    holds: (value, operand) => typeOf(value) === operand,
    takes: [`one of ${TYPES.join(', ')}`, (operand) => TYPES.includes(operand as string)],
  },
  $min: { holds: (value, operand) => typeof value === 'number' && value >= Number(operand), takes: A_NUMBER },
  $max: { holds: (value, operand) => typeof value === 'number' && value <= Number(operand), takes: A_NUMBER },
};

/** An object may have further keys. A list must have just these items, in this order. */
export function mismatches(got: Json | undefined, expected: Json, path: Mismatch['path'] = []): Mismatch[] {
  const here = [{ path, expected, got }];
  if (Array.isArray(expected))
    return Array.isArray(got) && got.length === expected.length
      ? expected.flatMap((item, at) => mismatches(got[at], item, [...path, at]))
      : here;
  if (!isObject(expected)) return got === expected ? [] : here;
  const entries = Object.entries(expected);
  if (!isObject(got) && (entries.length === 0 || entries.some(([key]) => !Object.hasOwn(MATCHERS, key)))) return here;
  return entries.flatMap(([key, inner = null]) => {
    const matcher = ownValue(MATCHERS, key);
    if (!matcher) return mismatches(ownValue(objectOr(got), key), inner, [...path, key]);
    return matcher.holds(got, inner) ? [] : { path, expected: { [key]: inner }, got };
  });
}

/** Under `text`, a plain value is a part of the text. */
export function forText(expected: Json): Json {
  if (!isObject(expected)) return { $contains: expected };
  return expected.$not === undefined ? expected : { ...expected, $not: forText(expected.$not) };
}

export function flawOfPattern(pattern: string): Flaw | null {
  try {
    new RegExp(pattern);
    return null;
  } catch (error) {
    return { path: [], message: `${messageOf(error)}.` };
  }
}

function flawOfExpected(expected: Json | undefined, isText = false): Flaw | null {
  if (typeof expected !== 'object' || expected === null) return null;
  const names = Object.keys(MATCHERS);
  if (isText && Object.keys(expected).length === 0) return { path: [], message: 'text expects nothing.' };
  for (const [key, operand = null] of Object.entries(expected)) {
    const matcher = ownValue(MATCHERS, key);
    const flaw = (message: string): Flaw => ({ path: [key], message });
    if (!matcher && (isText || key.startsWith('$')))
      return flaw(`${key} is no matcher. ${didYouMean(key, names)}They are ${names.join(', ')}.`);
    if (isText && key === '$contains' && (typeof operand === 'object' || operand === ''))
      return flaw('text takes a part of the reply, or a matcher.');
    if (matcher?.takes && !matcher.takes[1](operand)) return flaw(`${key} takes ${matcher.takes[0]}.`);
    const takesMatchers = key === '$length' || (isText && key === '$not');
    const inner =
      key === '$equals'
        ? null
        : key === '$matches'
          ? flawOfPattern(String(operand))
          : flawOfExpected(operand, takesMatchers);
    if (inner) return { ...inner, path: [key, ...inner.path] };
  }
  return null;
}

/** The first mistake in an expectation. A misspelt matcher under `$not` would otherwise always pass. */
export function flawOfExpectation({ text, data }: { text?: Json; data?: Json }): Flaw | null {
  const inData = data === null ? { path: [], message: 'data expects nothing.' } : flawOfExpected(data);
  const inText = text === undefined ? null : flawOfExpected(forText(text), true);
  const flaw = inData ?? inText;
  return flaw && { ...flaw, path: [inData ? 'data' : 'text', ...flaw.path] };
}
