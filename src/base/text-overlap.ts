/** How much of a text reached a model, inside whatever an app wrapped around it. */
export interface Kept {
  whole: boolean;
  /** Characters of the source, to the nearest word. */
  chars: number;
  /** Where in the source the first loss begins. `null` when it is whole. */
  firstLoss: number | null;
}

/** Words match in runs, so that an app's own notice is not taken for the source. */
const RUN = 4;
/** A long unbroken word is split, so that part of it can arrive. */
const WORD = /[A-Za-z0-9]{1,16}|[^\s\p{ASCII}\p{C}]/gu;
const SHORT_CHARS = 40;
/** An app puts only a short notice before what it keeps. */
const MOST_STARTS = 50;
const ENDS_SHARE = 0.8;
const ESCAPE = /\\+(?:u([0-9a-fA-F]{4})|[nrtbf])/g;

/** Undoes any depth of JSON escaping. Both sides get it, so a real backslash changes both alike. */
export function unescaped(text: string): string {
  // Without the first step, a long run of backslashes would take quadratic time.
  return text
    .replace(/\\{2,}/g, '\\')
    .replace(ESCAPE, (_, hex) => (hex ? String.fromCharCode(Number.parseInt(hex, 16)) : ' '));
}

export const piecesOf = (text: string): string[] => unescaped(text).match(WORD) ?? [];

export function countsOf(items: Iterable<string>): Map<string, number> {
  const counts = new Map<string, number>();
  for (const item of items) counts.set(item, (counts.get(item) ?? 0) + 1);
  return counts;
}

/** Uses up one of `item`, so that what the source repeats must arrive as often. */
export function takeOne(counts: Map<string, number>, item: string): boolean {
  const left = counts.get(item) ?? 0;
  if (left > 0) counts.set(item, left - 1);
  return left > 0;
}

function* runsOf(words: string[], length: number): Generator<string> {
  for (let start = 0; start + length <= words.length; start++) yield words.slice(start, start + length).join(' ');
}

/** For each word of the source, where it starts in `plain` and whether it arrived. */
function trace(source: string, got: string): { plain: string; startOf(index: number): number; arrived: Uint8Array } {
  // A short text can turn up inside a word of the app's own.
  const isVerbatim = source.length > SHORT_CHARS && got.includes(source.trim());
  const plain = isVerbatim ? source : unescaped(source);
  const matches = isVerbatim ? [] : [...plain.matchAll(WORD)];
  const startOf = (index: number): number => (index === 0 ? 0 : (matches[index]?.index ?? plain.length));
  const squeezed = (text: string): string => unescaped(text).replace(/[\s\\]+/g, '');
  if (matches.length === 0)
    return { plain, startOf, arrived: Uint8Array.of(Number(isVerbatim || squeezed(got).includes(squeezed(source)))) };

  const [words, gotWords] = [matches.map(([word]) => word), piecesOf(got)];
  const length = Math.min(RUN, words.length);
  const available = countsOf(runsOf(gotWords, length));
  const arrived = new Uint8Array(words.length);
  let position = 0;
  for (const run of runsOf(words, length)) {
    if (takeOne(available, run)) arrived.fill(1, position, position + length);
    position++;
  }
  return { plain, startOf, arrived };
}

export interface Stretch {
  text: string;
  lost: boolean;
}

/** How many words at the start of `words` stand in `got` in one piece. */
function headLength(words: string[], got: string[]): number {
  let [best, tries] = [0, MOST_STARTS];
  for (
    let start = got.indexOf(words[0] ?? '');
    start !== -1 && tries-- > 0;
    start = got.indexOf(words[0] ?? '', start + 1)
  ) {
    let length = 0;
    while (length < words.length && words[length] === got[start + length]) length++;
    best = Math.max(best, length);
  }
  return best < RUN ? 0 : best;
}

/** In rows that repeat themselves, runs match all over the lost part. Where the two ends explain what arrived, they alone did. */
function keepEnds(arrived: Uint8Array, source: string, got: string): void {
  const [words, gotWords] = [piecesOf(source), piecesOf(got)];
  if (words.length !== arrived.length || !arrived.includes(0)) return;
  const [head, tail] = [headLength(words, gotWords), headLength(words.toReversed(), gotWords.toReversed())];
  const most = Math.min(
    gotWords.length,
    arrived.reduce((total, flag) => total + flag, 0),
  );
  if (head + tail < words.length && head + tail >= most * ENDS_SHARE)
    arrived.fill(1).fill(0, head, words.length - tail);
}

/** The source in stretches that did and did not arrive. */
export function stretchesOf(source: string, got: string): Stretch[] {
  const { plain, startOf, arrived } = trace(source, got);
  keepEnds(arrived, source, got);
  const turns = [...arrived.keys()].filter((index) => index === 0 || arrived[index] !== arrived[index - 1]);
  return turns.map((start, index) => ({
    text: plain.slice(startOf(start), startOf(turns[index + 1] ?? arrived.length)),
    lost: arrived[start] === 0,
  }));
}

export function keptOf(source: string, got: string): Kept {
  const { plain, startOf, arrived } = trace(source, got);
  const lost = arrived.indexOf(0);
  if (lost === -1) return { whole: true, chars: source.length, firstLoss: null };
  const kept = arrived.reduce((total, flag, index) => total + flag * (startOf(index + 1) - startOf(index)), 0);
  const scale = source.length / plain.length;
  return { whole: false, chars: Math.round(kept * scale), firstLoss: Math.round(startOf(lost) * scale) };
}
