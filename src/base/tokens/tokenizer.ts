import { readFileSync } from 'node:fs';

import TinyQueue from 'tinyqueue';
import { builtFile } from '../package.js';
import { needsUnicode } from '../words.js';
import { Vocabulary } from './vocabulary.js';

const MAX_CACHED = 50_000;
const [LONGEST_PIECE, LONGEST_STRETCH] = [64, 512];
/** No piece runs across the start of a key in JSON. A listing repeats most stretches between two, and is counted three times. */
const KEY_START = /(?<=[,{]")(?=[A-Za-z])/;
/** A pair is queued as one number, which orders pairs by rank and then by position. */
const POSITIONS = 2 ** 32;

let vocabulary: Vocabulary | undefined;
let splitters: { ascii: RegExp; any: RegExp } | undefined;
const counts = new Map<string, number>();

/** The encoding's pattern for cutting text into pieces. Its Unicode classes are slow to compile, so ASCII has its own. */
function loadSplitters(): { ascii: RegExp; any: RegExp } {
  const suffix = "(?:'(?:[sSdDmMtT]|[lL][lL]|[vV][eE]|[rR][eE]))?";
  const pattern = (letter: string, digit: string, upper: string, lower: string, space: string): string =>
    [
      `[^\\r\\n${letter}${digit}]?(?:[${upper}]*[${lower}]+)${suffix}`,
      `[^\\r\\n${letter}${digit}]?(?:[${upper}]+[${lower}]*)${suffix}`,
      `[${digit}]{1,3}`,
      ` ?[^${space}${letter}${digit}]+[\\r\\n/]*`,
      `[${space}]*[\\r\\n]+`,
      `[${space}]+(?![^${space}])`,
      `[${space}]+`,
    ].join('|');
  const caseless = '\\p{Lm}\\p{Lo}\\p{M}';
  return {
    ascii: new RegExp(pattern('A-Za-z', '0-9', 'A-Z', 'a-z', '\\s'), 'g'),
    any: new RegExp(
      pattern('\\p{L}', '\\p{N}', `\\p{Lu}\\p{Lt}${caseless}`, `\\p{Ll}${caseless}`, '\\p{White_Space}'),
      'gu',
    ),
  };
}

/** Byte-pair encoding: join the neighbours that make the lowest-ranked token, until none make one. */
function countPiece(bytes: Uint8Array, known: Vocabulary): number {
  const { length } = bytes;
  if (known.rankOf(bytes, 0, length) !== -1) return 1;
  // Each part is named by the position of its first byte.
  const next: number[] = [];
  const previous: number[] = [];
  const pairRanks: number[] = [];
  for (let at = 0; at < length; at++) {
    next.push(at + 1);
    previous.push(at - 1);
  }
  const queue = new TinyQueue<number>();
  const offer = (part: number): void => {
    const end = next[next[part] as number];
    const rank = end === undefined ? -1 : known.rankOf(bytes, part, end);
    pairRanks[part] = rank;
    if (rank !== -1) queue.push(rank * POSITIONS + part);
  };
  for (let part = 0; part < length; part++) offer(part);

  let parts = length;
  for (let pair = queue.pop(); pair !== undefined; pair = queue.pop()) {
    const part = pair % POSITIONS;
    // A neighbour has changed since this pair was queued.
    if (pairRanks[part] !== Math.floor(pair / POSITIONS)) continue;
    const absorbed = next[part] as number;
    const after = next[absorbed] as number;
    pairRanks[absorbed] = -1;
    next[part] = after;
    if (after < length) previous[after] = part;
    parts--;
    offer(part);
    if (part > 0) offer(previous[part] as number);
  }
  return parts;
}

function cached(text: string, longest: number, count: (text: string) => number): number {
  let known = counts.get(text);
  if (known === undefined) {
    known = count(text);
    if (counts.size < MAX_CACHED && text.length <= longest) counts.set(text, known);
  }
  return known;
}

function countWhole(piece: string): number {
  vocabulary ??= new Vocabulary(readFileSync(builtFile('o200k.bin')));
  return countPiece(Buffer.from(piece), vocabulary);
}

function countStretch(text: string): number {
  splitters ??= loadSplitters();
  let total = 0;
  for (const piece of text.match(needsUnicode(text) ? splitters.any : splitters.ascii) ?? [])
    total += cached(piece, LONGEST_PIECE, countWhole);
  return total;
}

/** Tokens in o200k_base. Text such as `<|endoftext|>` is counted as plain text. */
export function countTokens(text: string): number {
  let total = 0;
  for (const stretch of text.split(KEY_START)) total += cached(stretch, LONGEST_STRETCH, countStretch);
  return total;
}
