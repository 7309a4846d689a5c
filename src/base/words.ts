/** Splits `getHTTPStatus`, `get-http_status` and prose alike into lower-case words. */
export function wordsOf(text: string): string[] {
  const spaced = text.replace(/(\p{Ll}|\d)(\p{Lu})/gu, '$1 $2').replace(/(\p{Lu})(\p{Lu}\p{Ll}{2})/gu, '$1 $2');
  return spaced.toLowerCase().match(/[\p{L}\p{M}\p{N}]+/gu) ?? [];
}

/** Drops a plural or third-person "s". It need only map both forms of a word to one string. */
export function singular(word: string): string {
  if (!word.endsWith('s')) return word;
  if (/[^aeiou]ies$/.test(word)) return `${word.slice(0, -3)}y`;
  if (/(ss|sh|[^a]ch|[ot]ach|x|[a-z]{3}us)es$/.test(word)) return word.slice(0, -2);
  return /[^su]s$/.test(word) && word.length > 2 ? word.slice(0, -1) : word;
}

export function stemsOf(text: string): string[] {
  return wordsOf(text).map(singular);
}

/** A set from a list of words separated by white space. */
export function wordSet(words: string): ReadonlySet<string> {
  return new Set(words.trim().split(/\s+/));
}

export function sentencesOf(text: string): string[] {
  return text
    .split(/(?<=[.!?])(?<!\b(?:e\.g|i\.e|etc|vs)\.)\s+|(?<=[。！？])|\n/u)
    .map((sentence) => sentence.trim())
    .filter((sentence) => sentence !== '');
}
