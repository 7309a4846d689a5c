import { UsageError } from '../../base/errors.js';
import { objectOr, valuesAt } from '../../base/json.js';
import { unique } from '../../base/lists.js';
import { escapeRegExp, quote } from '../../base/text.js';
import { readReply, resultText, wrappedText } from '../../mcp/protocol/reply.js';
import type { Reply } from '../../mcp/protocol/types.js';
import type { Truth } from './jobs-schema.js';

const normal = (text: string): string =>
  text
    .normalize('NFKC')
    .toLowerCase()
    .replace(/[*`]/g, '')
    .replace(/[‘’]/g, "'")
    .replace(/(?<=\d),(?=\d{3}(?!\d))/g, '')
    .replace(/\s+/g, ' ')
    .trim();

const NUMBER_WORDS = 'zero one two three four five six seven eight nine ten eleven twelve'.split(' ');
const NUMERAL = /^-?(0|[1-9]\d{0,14})(\.\d+)?$/;
/** A number by itself: no part of an ID, a date, a time or a version. */
const NUMBER = /(?<![a-z\d_]|[a-z\d][-/]|\d[.,:])-?\d+(?:\.\d+)?(?!\d|[-/.,:]\d)/g;

/** Whether a reply gives a value, in any case and spacing. Numbers are compared by value, and "no" is not in "note". */
export function mentions(reply: string, value: string): boolean {
  const [text, wanted] = [normal(reply), normal(value)];
  if (NUMERAL.test(wanted)) {
    // "One" is as often a pronoun.
    const word = Number(wanted) === 1 ? undefined : NUMBER_WORDS[Number(wanted)];
    return (
      (text.match(NUMBER) ?? []).some((found) => Number(found) === Number(wanted)) ||
      (word !== undefined && new RegExp(`\\b${word}\\b`).test(text))
    );
  }
  const before = /^\d/.test(wanted) ? '(?<!\\d[.,]?|[a-uw-z])' : /^[a-z]/.test(wanted) ? '(?<![a-z\\d])' : '';
  const after = /\d$/.test(wanted) ? '(?![.,]?\\d)' : /[a-z]$/.test(wanted) ? '(?![a-z\\d])' : '';
  return new RegExp(before + escapeRegExp(wanted) + after).test(text);
}

const LABEL = /^(?:the )?(?:final )?answer(?: is:?|:) ?/;
const bare = (text: string): string => normal(text).replace(/^[\s"'“_#>]+|[\s"'”_.!]+$/g, '');

function isSame(given: string, value: string): boolean {
  const [text, wanted] = [bare(given), bare(value)];
  if (!NUMERAL.test(wanted)) return text === wanted;
  return NUMERAL.test(text) ? Number(text) === Number(wanted) : text === NUMBER_WORDS[Number(wanted)];
}

const LIST_ITEM = /^\s*(?:[-*•]|\d+[.)]) /;

/** Whether a reply, or its last line or list, is these values and nothing else. Several may come in any order. */
export function isExactly(reply: string, values: string[]): boolean {
  const lines = reply.split('\n').filter((line) => bare(line) !== '');
  const listStart = lines.findLastIndex((line) => !LIST_ITEM.test(line)) + 1;
  return [lines, lines.slice(Math.min(listStart, lines.length - 1))].some((part) => {
    const items = part.map((line) => bare(line.replace(LIST_ITEM, '')).replace(LABEL, ''));
    const splits = [/[,;] /, /[,;] (?:and )?| and /].map((joiner) => items.flatMap((item) => item.split(joiner)));
    return [[items.join(' ')], items, ...splits].some(
      (given) => given.length === values.length && values.every((value) => given.some((item) => isSame(item, value))),
    );
  });
}

/** The values that a right answer must give. Throws a `UsageError` if the reply has none. */
export function truthIn(reply: Reply, { tool, pick, pattern }: Truth): string[] {
  const { status, data: all } = readReply(reply);
  // A framework may send the same JSON again, as one text in a wrapper.
  const data = [...all.filter((value) => wrappedText(value) === undefined), ...all];
  const text = resultText(reply);
  if (status !== 'ok')
    throw new UsageError(
      `The ground truth could not be taken: ${tool} answered ${quote(text, 120)}.`,
      "Fix the job's call.",
    );
  // Python's frameworks wrap a list in `result`, and send an empty one with no text.
  const picked =
    pick === undefined
      ? [text]
      : ([...data, ...data.map((value) => objectOr(value).result ?? null)]
          .map((value) => valuesAt(value, pick))
          .find((values) => values.length > 0) ?? []);
  const texts = picked.flatMap((value) => (typeof value === 'object' ? [] : String(value)));
  const found =
    pattern === undefined
      ? texts
      : texts.flatMap((one) => [...one.matchAll(new RegExp(pattern, 'gm'))].map((match) => match[1] ?? match[0]));
  const values = unique(found.filter((value) => value.trim() !== ''));
  if (values.length > 0) return values;
  throw new UsageError(
    `The ground truth is not in what ${tool} answered: ${quote(text, 120)}.`,
    "Fix the job's pick or pattern, so that it finds a text or a number.",
  );
}
