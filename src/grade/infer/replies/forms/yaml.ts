import { parse } from 'yaml';
import { isObject, isTooDeep, type Json } from '../../../../base/json.js';
import type { Parsed } from './form.js';

const MAX_LENGTH = 300_000;
const ENTRY = /^\s*(- +)*["']?[\w./@-]+["']?:( |$)/;
/** Flat lines of labels are read as a text. */
const NESTS = /^[\w./-]+:\n *(- )?[\w./-]+:|^- [\w./-]+:.*\n +[\w./-]+:/m;

export function yamlIn(text: string): Parsed | null {
  const [, before = '', fenced, after = ''] = /^([^`]*)```ya?ml\n([^`]*)```([^`]*)$/.exec(text) ?? [];
  const body = fenced ?? text;
  if (body.length > MAX_LENGTH || !NESTS.test(body)) return null;
  const lines = body.split('\n').filter((line) => !/^\s*(#|$)/.test(line));
  if (lines.filter((line) => ENTRY.test(line)).length * 3 < lines.length * 2) return null;
  try {
    const value: Json = parse(body, { logLevel: 'error', maxAliasCount: 0 });
    // "- a1: Milk" under a heading is a line of a list, and no mapping.
    const isLines = isObject(value) && Object.values(value).every(isListOfPairs);
    const frame = [before, ...body.split('\n').filter((line) => line.startsWith('#')), after].join('\n');
    return typeof value !== 'object' || isLines || isTooDeep(value) ? null : { value, frame };
  } catch {
    return null;
  }
}

const isListOfPairs = (value: Json | undefined): boolean =>
  Array.isArray(value) &&
  value.every(
    (item) => !isObject(item) || (Object.keys(item).length === 1 && typeof Object.values(item)[0] !== 'object'),
  );
