import { canonicalJson, isObject, type Json, type JsonObject, leaves } from '../../../../base/json.js';
import { groupBy, memoize } from '../../../../base/lists.js';
import { embeddedJson, readReply, withoutClocks } from '../../../../mcp/protocol/reply.js';
import type { Call } from '../../../evidence/types.js';
import { tableRecords, valuesInLine } from '../../../infer/replies/facts-text.js';

export interface RecordRow {
  /** Equal for the same record in two replies. */
  text: string;
  fields: JsonObject;
}

export interface RecordRows {
  rows: RecordRow[];
  /** Whether the reply's form sets its records apart, so that no heading can have been counted as one. */
  sure: boolean;
}

const BULLET = /^([-*•]|\d+[.)])\s+/;
const FRAME =
  /:$|^#+ |^[-=]{3,}$|^\W*(found|showing|total|page|next|more|no|there|here|results?|cursor|\d+ (more|of|\w+s\W*$))\b/i;
const FOUND_NOTHING =
  /^\W*(no|0|zero) (?!more|other|further)(\w+ ){0,3}(match|found|exist|results?\b|yet\b)|^\W*(found (no|0)|nothing (was )?(found|match))/im;
const NOTICE =
  /\b(total|count|cursor|next|more|truncated|remaining|showing|pages?|offset|limit)\b|\b\d+ of \d+|\.\.\.|…/i;

function longestList(value: Json | undefined): Json[] | null {
  if (Array.isArray(value)) return value;
  const lists = isObject(value)
    ? Object.values(value).flatMap((child) => [longestList(child)].filter((list) => list !== null))
    : [];
  // Records outrank a longer list of plain values, such as the names of their columns.
  const weight = (list: Json[]): number => list.length + (typeof list[0] === 'object' ? 1e9 : 0);
  return lists.sort((a, b) => weight(b) - weight(a))[0] ?? null;
}

const fromJson = (value: Json): RecordRow => ({ text: canonicalJson(value), fields: isObject(value) ? value : {} });

function fromText(text: string): RecordRow {
  const pairs = text
    .split('\n')
    .flatMap(valuesInLine)
    .filter(({ labelled }) => labelled);
  return { text, fields: Object.fromEntries(pairs.map(({ field, value }) => [field.join('_'), value])) };
}

function rowsInText(text: string): RecordRows {
  const lines = text.split('\n').filter((line) => line.trim() !== '');
  const table = tableRecords(lines);
  if (table.length > 0) return { rows: table.map(fromJson), sure: true };
  const bullets = lines.filter((line) => BULLET.test(line));
  // What follows "No tasks were found" is advice.
  const preamble = lines.slice(0, Math.max(0, lines.indexOf(bullets[0] ?? '')));
  if (FOUND_NOTHING.test(preamble.join('\n'))) return { rows: [], sure: false };
  if (bullets.length > 0) return { rows: bullets.map((line) => fromText(line.replace(BULLET, ''))), sure: true };
  const body = lines.map((line) => line.trim()).filter((line) => !FRAME.test(line));
  // Records of several lines each start with the same label, such as "ID:".
  const label = /^[\w ]+:/.exec(body[0] ?? '')?.[0];
  if (
    label &&
    /^[a-z ]+:$/i.test(label) &&
    body.length > 1 &&
    body.every((line) => /^[a-z_ ]+:/i.test(line)) &&
    (text.includes('\n\n') || /^id:/i.test(label))
  ) {
    return {
      rows: `\n${body.join('\n')}`
        .split(`\n${label}`)
        .slice(1)
        .map((block) => fromText(label + block)),
      sure: true,
    };
  }
  const shapes = groupBy(body, (line) => line.replace(/[\p{L}\d ]+/gu, 'a').slice(0, 3));
  return { rows: body.map(fromText), sure: body.length === 0 || (shapes.size === 1 && !shapes.has('a')) };
}

/** A reply's data, and the text around it if that is JSON after a heading. */
const partsOf = memoize((call: Call): { data: Json[]; frame: string } => {
  const { data, text } = readReply(call.reply);
  const embedded = data.length > 0 ? null : embeddedJson(text);
  // Brackets in a line of prose, as in "[1] Ada", are no list of records.
  const isBody =
    embedded &&
    typeof longestList(embedded.value)?.[0] === 'object' &&
    embedded.frame.split('\n').filter(Boolean).length <= 5;
  return isBody ? { data: [embedded.value], frame: embedded.frame } : { data, frame: '' };
});

export const isPlainText = (call: Call): boolean => partsOf(call).data.length === 0;

/** The records in a reply, be it JSON, a table, a list or plain lines. */
export const rowsIn: (call: Call) => RecordRows = memoize((call: Call): RecordRows => {
  const { text, blocks } = readReply(call.reply);
  const { data } = partsOf(call);
  const links = blocks.filter(({ type }) => type === 'resource_link');
  const list = links.length > 0 ? links : data.map(longestList).find((found) => found !== null);
  // Some frameworks send each record as a text block of its own.
  if (!list && blocks.length > 1 && data.length >= blocks.length)
    return { rows: data.slice(-blocks.length).map(fromJson), sure: true };
  if (list) return { rows: list.map(fromJson), sure: true };
  return /^\s*\{/.test(text) ? { rows: data.slice(0, 1).map(fromJson), sure: false } : rowsInText(text);
});

/** Whether a reply says, outside its records, that there may be more of them. */
export function mentionsMore(call: Call): boolean {
  const { text } = readReply(call.reply);
  const { data, frame: heading } = partsOf(call);
  const outside = data.flatMap(leaves).filter(({ path }) => path.every((key) => typeof key === 'string'));
  const { rows } = rowsIn(call);
  const frame =
    data.length > 0
      ? outside
          .filter(({ value }) => value !== null && value !== false)
          .map(({ path, value }) => `${path.join(' ')} ${value}`)
      : text.split('\n').filter((line) => !rows.some((row) => line.includes(row.text)));
  return NOTICE.test(
    [heading, ...frame]
      .join('\n')
      .replace(/([a-z])([A-Z])/g, '$1 $2')
      .replaceAll('_', ' '),
  );
}

/** Every value in a reply, with JSON's escapes undone. */
export function valuesText(call: Call): string {
  const { data, text } = readReply(call.reply);
  return [
    ...(/^\s*(\{|\[\s*[{"])/.test(text) && data.length > 0 ? [] : [text]),
    ...data.flatMap(leaves).map(({ value }) => value),
  ].join('\n');
}

/** A reply without its clocks and revision numbers, which move by themselves. */
export function steadyText(call: Call): string {
  const { text, structured } = readReply(call.reply);
  return withoutClocks(`${text}\n${JSON.stringify(structured)}`);
}
