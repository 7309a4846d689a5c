import { readFileSync } from 'node:fs';
import TinyQueue from 'tinyqueue';
import { builtFile } from '../package.js';
import { Vocabulary } from './vocabulary.js';

const MAX_CACHED = 50_000;
const LONGEST_CACHED = 64;
/** A pair is queued as one number, which orders pairs by rank and then by position. */
const POSITIONS = 2 ** 32;

const UPPER = '[\\p{Lu}\\p{Lt}\\p{Lm}\\p{Lo}\\p{M}]';
const LOWER = '[\\p{Ll}\\p{Lm}\\p{Lo}\\p{M}]';
const [LEAD, SUFFIX] = ['[^\\r\\n\\p{L}\\p{N}]?', "(?:'(?:[sSdDmMtT]|[lL][lL]|[vV][eE]|[rR][eE]))?"];
/** The encoding's pattern for cutting text into pieces. Its `\s` is Unicode's white space, which is not JavaScript's. */
const PIECE = new RegExp(
  `${LEAD}${UPPER}*${LOWER}+${SUFFIX}|${LEAD}${UPPER}+${LOWER}*${SUFFIX}|\\p{N}{1,3}`
    .concat('| ?[^\\s\\p{L}\\p{N}]+[\\r\\n/]*|\\s*[\\r\\n]+|\\s+(?![^\\s])|\\s+')
    .replaceAll('\\s', '\\p{White_Space}'),
  'gu',
);

let vocabulary: Vocabulary | undefined;
const counts = new Map<string, number>();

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

/** Tokens in o200k_base. Text such as `<|endoftext|>` is counted as plain text. */
export function countTokens(text: string): number {
  vocabulary ??= new Vocabulary(readFileSync(builtFile('o200k.bin')));
  let total = 0;
  for (const piece of text.match(PIECE) ?? []) {
    const count = counts.get(piece) ?? countPiece(Buffer.from(piece), vocabulary);
    if (counts.size < MAX_CACHED && piece.length <= LONGEST_CACHED) counts.set(piece, count);
    total += count;
  }
  return total;
}
