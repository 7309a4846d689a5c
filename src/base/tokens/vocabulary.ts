/**
 * The o200k_base vocabulary as one block of bytes that is usable as soon as it is read. The tokenizer library builds a
 * map of 200,000 strings at each start, which takes longer than most servers take to start.
 *
 * Layout, in 32-bit words: the number of tokens, a hash table of rank + 1, and where each token starts. Then the tokens.
 */
const SLOTS = 2 ** 19;

function slotOf(bytes: Uint8Array, start: number, end: number): number {
  let hash = 0x811c9dc5;
  for (let at = start; at < end; at++) hash = Math.imul(hash ^ (bytes[at] as number), 0x01000193);
  return (hash ^ (hash >>> 15)) & (SLOTS - 1);
}

/** `tokens` are in order of rank. */
export function packVocabulary(tokens: Uint8Array[]): Buffer {
  const words = new Uint32Array(1 + SLOTS + tokens.length + 1);
  const [table, starts] = [words.subarray(1), words.subarray(1 + SLOTS)];
  words[0] = tokens.length;
  for (const [rank, token] of tokens.entries()) {
    let slot = slotOf(token, 0, token.length);
    while (table[slot] !== 0) slot = (slot + 1) % SLOTS;
    table[slot] = rank + 1;
    starts[rank + 1] = (starts[rank] as number) + token.length;
  }
  return Buffer.concat([new Uint8Array(words.buffer), ...tokens]);
}

export class Vocabulary {
  private readonly table: Uint32Array;
  private readonly starts: Uint32Array;
  private readonly tokens: Uint8Array;

  constructor(packed: Buffer) {
    const count = packed.readUInt32LE(0);
    const words = new Uint32Array(packed.buffer, packed.byteOffset, 1 + SLOTS + count + 1);
    this.table = words.subarray(1);
    this.starts = words.subarray(1 + SLOTS);
    this.tokens = packed.subarray(words.byteLength);
  }

  /** The rank of the token with exactly these bytes, or -1. */
  rankOf(bytes: Uint8Array, start: number, end: number): number {
    for (let slot = slotOf(bytes, start, end); this.table[slot] !== 0; slot = (slot + 1) % SLOTS) {
      const rank = (this.table[slot] as number) - 1;
      let own = this.starts[rank] as number;
      if ((this.starts[rank + 1] as number) - own !== end - start) continue;
      let at = start;
      while (at < end && bytes[at] === this.tokens[own++]) at++;
      if (at === end) return rank;
    }
    return -1;
  }
}
