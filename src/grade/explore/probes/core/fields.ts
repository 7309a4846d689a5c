// Finding the field of a record that an input is about.
import { isObject, type Json, type JsonObject, ownValue, textOf } from '../../../../base/json.js';
import { stemsOf, wordsOf } from '../../../../base/words.js';
import { FILLER_WORDS } from '../../../../lexicon/inputs.js';
import { ABBREVIATIONS } from '../../../../lexicon/records.js';

const ISO_DATE = /\b\d{4}-\d\d-\d\d(?:[T ]\d\d:\d\d(?::\d\d(?:\.\d+)?)?(?:Z|[+-]\d\d:?\d\d)?)?/;

/** `status_filter`, `by_status` and `newStatus` are all about `status`. */
export function fieldKey(name: string): string {
  const words = stemsOf(name);
  const telling = words.filter((word) => !FILLER_WORDS.has(word));
  return (telling.length > 0 ? telling : words.slice(-1)).join(' ');
}

/** The value of the field of this name, in the record or in an object directly inside it. */
export function fieldNamed(fields: JsonObject, name: string): Json | undefined {
  const wanted = fieldKey(name);
  const own = Object.entries(fields);
  const inner = own.flatMap(([, value]) => (isObject(value) && !('id' in value) ? Object.entries(value) : []));
  const isShortFor = (key: string): boolean => ownValue(ABBREVIATIONS, key) === wanted;
  return ([...own, ...inner].find(([key]) => fieldKey(key) === wanted) ?? own.find(([key]) => isShortFor(key)))?.[1];
}

/** `In Progress` and `in_progress` are one value. */
export const normal = (value: Json | undefined): string => wordsOf(textOf(value)).join(' ');

export const dateIn = (value: Json | undefined): string | undefined =>
  typeof value === 'string' ? ISO_DATE.exec(value)?.[0] : undefined;

export const datesIn = (text: string): number[] =>
  (text.match(new RegExp(ISO_DATE, 'g')) ?? []).map(Date.parse).filter(Number.isFinite);

/** A number or a time as something to put in order, or `undefined` for any other value. */
export function magnitudeOf(value: Json | undefined): number | undefined {
  const date = dateIn(value);
  const isNumber = typeof value === 'number' || (typeof value === 'string' && /^-?\d+(\.\d+)?$/.test(value));
  const magnitude = isNumber ? Number(value) : date ? Date.parse(date) : Number.NaN;
  return Number.isNaN(magnitude) ? undefined : magnitude;
}
