import { closest, distance } from 'fastest-levenshtein';

/** 12345 as "12,345". `toLocaleString` would load locale data, which costs more than a whole lint. */
export function formatNumber(value: number): string {
  return String(Math.round(value)).replace(/\B(?=(\d{3})+$)/g, ',');
}

export function percent(share: number): string {
  return `${Math.round(share * 100)}%`;
}

export function plural(count: number, noun: string): string {
  return `${formatNumber(count)} ${noun}${count === 1 ? '' : 's'}`;
}

/** "a, b and c", or "a, b, c and 4 more" past `most` items. */
export function listOf(items: string[], most = 3): string {
  const shown = items.length > most ? [...items.slice(0, most), `${formatNumber(items.length - most)} more`] : items;
  return shown.length < 2 ? shown.join('') : `${shown.slice(0, -1).join(', ')} and ${shown.at(-1)}`;
}

/** One line of at most `length` characters. */
export function excerpt(text: string, length = 160): string {
  const line = text
    .trimStart()
    .slice(0, length * 20)
    .replace(/\s+/g, ' ')
    .trim();
  return line.length <= length ? line : `${line.slice(0, length - 1).replace(/[\ud800-\udbff]$/, '')}…`;
}

export function quote(text: string, length?: number): string {
  return `"${excerpt(text, length)}"`;
}

const UNPRINTABLE = /(?![\n\t])[\p{Cc}\p{Cf}\p{Cs}\p{Zl}\p{Zp}]|[\u{E0100}-\u{E01EF}]/gu;

/** Spells out control and invisible characters, so that foreign text cannot drive or deceive a terminal. */
export function visible(text: string): string {
  return text.replace(UNPRINTABLE, (character) => `\\u{${character.codePointAt(0)?.toString(16)}}`);
}

/** GitHub obeys `::name` at the start of a line. It, Azure Pipelines and TeamCity obey their `##…[` anywhere. */
const CI_COMMAND = /(?<=#)#(?=(?:vso|teamcity)?\[)|:(?<=^[^\S\n]*::)(?= *[a-z])/gim;

/** Spells one sign of each CI command as JSON would escape it, so a JSON text still parses to the same value. */
export function withoutCiCommands(text: string): string {
  return /##|::/.test(text) ? text.replace(CI_COMMAND, (sign) => (sign === '#' ? '\\u0023' : '\\u003a')) : text;
}

/** JSON that is safe to print: it parses to the same value, with no raw control or invisible character. */
export function printableJson(value: unknown, indent?: number): string {
  return JSON.stringify(value, null, indent).replace(UNPRINTABLE, (character) =>
    character
      .split('')
      .map((unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`)
      .join(''),
  );
}

/** The stretch in which two texts differ, in whole words and with invisible characters spelled out. */
export function wordChange(before: string, after: string): string {
  const [olds, news] = [before, after].map((text) => text.split(/(?<= )/)) as [string[], string[]];
  let start = 0;
  while (start < olds.length && olds[start] === news[start]) start++;
  let end = 0;
  while (end < Math.min(olds.length, news.length) - start && olds.at(-1 - end) === news.at(-1 - end)) end++;
  const part = (words: string[]): string => {
    const text = visible(words.slice(start, words.length - end).join(''))
      .replaceAll('\n', '\\n')
      .replaceAll('\t', '\\t');
    return `"${start > 0 ? '…' : ''}${text.length > 1000 ? `${text.slice(0, 500)} … ${text.slice(-500)}` : text}${end > 0 ? '…' : ''}"`;
  };
  return `${part(olds)} → ${part(news)}`;
}

export function escapeRegExp(text: string): string {
  return text.replace(/[.*+?^${}()|[\]\\]/g, '\\$&');
}

/** A case-insensitive pattern that matches any of the alternatives. */
export function anyOf(...alternatives: RegExp[]): RegExp {
  return new RegExp(alternatives.map((pattern) => pattern.source).join('|'), 'i');
}

/** One group of the alternatives, which minds case and can stand inside another pattern. */
export function groupOf(...alternatives: RegExp[]): RegExp {
  return new RegExp(`(?:${alternatives.map((pattern) => pattern.source).join('|')})`);
}

/** One case-insensitive pattern from parts that follow each other. No part may have a `|` outside a group. */
export function inSequence(...parts: RegExp[]): RegExp {
  return new RegExp(parts.map((pattern) => pattern.source).join(''), 'i');
}

/** "Did you mean X? " with its trailing space, or "" when nothing is close. */
export function didYouMean(typed: string, known: readonly string[]): string {
  if (known.length === 0) return '';
  const nearest = closest(typed, known);
  return distance(typed, nearest) <= Math.max(2, typed.length / 3) ? `Did you mean ${nearest}? ` : '';
}

export function shellQuote(word: string): string {
  return /^[\w@%+:,./-][\w@%+=:,./-]*$/.test(word) ? word : `'${word.replaceAll("'", `'\\''`)}'`;
}

export function shellLine(words: string[]): string {
  return words.map(shellQuote).join(' ');
}

export const withoutSlash = (url: string): string => url.replace(/\/$/, '');
