// The one reader of replies. It turns structured content, JSON among words, YAML, tables and lines into records.

import {
  canonicalJson,
  isObject,
  type Json,
  type JsonObject,
  type Leaf,
  leaves,
  parseJson,
} from '../../../base/json.js';
import { memoize } from '../../../base/lists.js';
import { stemsOf, wordsOf } from '../../../base/words.js';
import * as lexicon from '../../../lexicon/records.js';
import { IDENTIFYING_FIELD } from '../../../lexicon/records.js';
import { readReply, withoutClocks, wrappedText } from '../../../mcp/protocol/reply.js';
import type { Call } from '../../evidence/types.js';
import type { Parsed, Row } from './forms/form.js';
import { jsonIn } from './forms/json.js';
import { rowsInLines } from './forms/lines.js';
import { tableIn } from './forms/tables.js';
import { yamlIn } from './forms/yaml.js';

export interface Contents {
  /** Empty for a reply of plain lines. */
  data: Json[];
  /** The words around the data, or else all of the text. */
  prose: string;
}

export interface Records {
  rows: Row[];
  /** Whether the reply's form sets its records apart, so that no heading can have been counted as one. */
  sure: boolean;
}

const parsedFrom = (text: string): Parsed | null => {
  const value = /^\s*[[{]/.test(text) ? parseJson(text) : undefined;
  return value === undefined ? (yamlIn(text) ?? tableIn(text) ?? jsonIn(text)) : { value, frame: '' };
};

export const contentsOf: (call: Call) => Contents = memoize((call: Call): Contents => {
  const { data: all, text: whole } = readReply(call.reply);
  const data = all.filter((value) => wrappedText(value) === undefined);
  if (data.length > 0) return { data, prose: /^\s*[[{]/.test(whole) ? '' : whole };
  const text = all.map(wrappedText).find((inner) => inner !== undefined) ?? whole;
  const parsed = parsedFrom(text);
  return parsed ? { data: [parsed.value], prose: parsed.frame } : { data: [], prose: text };
});

export const isPlainText = (call: Call): boolean => contentsOf(call).data.length === 0;

function longestList(value: Json | undefined): Json[] | null {
  if (Array.isArray(value)) return value;
  const lists = isObject(value)
    ? Object.values(value).flatMap((child) => [longestList(child)].filter((list) => list !== null))
    : [];
  // Records outrank a longer list of plain values, such as the names of their columns.
  const weight = (list: Json[]): number => list.length + (typeof list[0] === 'object' ? 1e9 : 0);
  return lists.sort((a, b) => weight(b) - weight(a))[0] ?? null;
}

const rowOf = (value: Json): Row => ({ text: canonicalJson(value), fields: isObject(value) ? value : {} });

export const recordsIn: (call: Call) => Records = memoize((call: Call): Records => {
  const { blocks, structured } = readReply(call.reply);
  const { data, prose } = contentsOf(call);
  const links = blocks.filter(({ type }) => type === 'resource_link');
  // Some frameworks send each record as a text block of its own.
  const isOneToABlock =
    structured === undefined && blocks.length > 1 && data.length === blocks.length && data.every(isObject);
  const keysOf = (value: Json): string => Object.keys(value ?? {}).join();
  if (isOneToABlock && new Set(data.map(keysOf)).size === 1) return { rows: data.map(rowOf), sure: true };
  const list = links.length > 0 ? links : data.map(longestList).find((found) => found !== null);
  if (list || isOneToABlock) return { rows: (list ?? data).map(rowOf), sure: true };
  const isSummary = structured !== undefined && prose !== '';
  return data.length > 0 && !isSummary ? { rows: data.slice(0, 1).map(rowOf), sure: false } : rowsInLines(prose);
});

/** Each list of records in a reply, the longest first. A graph has its nodes and its edges. */
export function listsIn(call: Call): Row[][] {
  const lists = contentsOf(call).data.filter(isObject).flatMap(Object.values);
  return [
    recordsIn(call).rows,
    ...lists.filter((list) => Array.isArray(list) && isObject(list[0])).map((list) => list.map(rowOf)),
  ];
}

/** The fields of a reply that is about one record, out of any wrapper. */
export function recordIn(call: Call): JsonObject {
  const unwrap = (value: Json | undefined): JsonObject => {
    if (Array.isArray(value)) return value.length === 1 ? unwrap(value[0]) : {};
    if (!isObject(value)) return {};
    const entries = Object.entries(value);
    const inner = entries.filter(([, child]) => typeof child === 'object' && child !== null);
    const isWrapper =
      inner.length === 1 && entries.length <= 3 && !entries.some(([key]) => IDENTIFYING_FIELD.test(key));
    return isWrapper ? unwrap(inner[0]?.[1]) : value;
  };
  const { data, prose } = contentsOf(call);
  if (data.length > 0) return unwrap(data[0]);
  const rows = rowsInLines(prose).rows;
  const names = rows.flatMap(({ fields }) => Object.keys(fields));
  return new Set(names).size === names.length ? Object.assign({}, ...rows.map(({ fields }) => fields)) : {};
}

/** The values that stand outside every list, such as a total or a cursor. */
export const envelopeOf: (call: Call) => Leaf[] = memoize((call: Call) => {
  const outside = (value: Json | undefined): Json =>
    isObject(value)
      ? Object.fromEntries(
          Object.entries(value).flatMap(([key, inner]) => (Array.isArray(inner) ? [] : [[key, outside(inner)]])),
        )
      : (value ?? null);
  return contentsOf(call).data.filter(isObject).map(outside).flatMap(leaves);
});

/** What a reply says outside its records. */
function frameOf(call: Call): string {
  const { data, prose } = contentsOf(call);
  const inRows = new Set(data.length > 0 ? [] : recordsIn(call).rows.flatMap(({ text }) => text.split('\n')));
  const lines = prose
    .split('\n')
    .filter((line) => !inRows.has(line.trim()) && !inRows.has(line.trim().replace(/^\S+\s+/, '')));
  const fields = envelopeOf(call).filter(({ value }) => value !== null && value !== false);
  return [...lines, ...fields.map(({ path, value }) => `${wordsOf(path.join(' ')).join(' ')} ${value}`)].join('\n');
}

/** Whether a reply says, outside its records, that there may be more of them. */
export const mentionsMore = (call: Call): boolean =>
  lexicon.HINTS_AT_MORE.test(
    frameOf(call)
      .replace(/([a-z])([A-Z])/g, '$1 $2')
      .replaceAll('_', ' '),
  );

/** Whether it says that there are more. */
export const saysMore = (call: Call): boolean =>
  lexicon.SAYS_MORE.test(frameOf(call)) || (totalIn(call) ?? 0) > recordsIn(call).rows.length;

/** How many records a reply says that there are in all. */
export function totalIn(call: Call): number | null {
  const field = envelopeOf(call).find(
    ({ path, value }) => typeof value === 'number' && lexicon.TOTAL_FIELD.test(stemsOf(String(path.at(-1))).join(' ')),
  );
  const said = field?.value ?? lexicon.TOTAL_IN_TEXT.exec(frameOf(call))?.slice(1).find(Boolean);
  return said === undefined ? null : Number(said);
}

/** Every value in a reply, with JSON's escapes undone. */
export function valuesText(call: Call): string {
  const { data, prose } = contentsOf(call);
  return [...(prose === '' ? [] : [prose]), ...data.flatMap(leaves).map(({ value }) => value)].join('\n');
}

/** A reply without its clocks and revision numbers, which move by themselves. */
export function steadyText(call: Call): string {
  const { data, prose } = contentsOf(call);
  // Some servers fence their data with a tag that is new in each reply.
  const words = data.length > 0 ? prose.replace(/[\da-f]{8}-[\da-f-]{27}/g, '') : prose;
  return withoutClocks(`${words}\n${JSON.stringify(data)}`);
}
