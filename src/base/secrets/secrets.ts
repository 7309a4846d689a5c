import { type Json, type JsonObject, leaves, mapStrings, objectOr, stringsIn } from '../json.js';
import { unique, uniqueBy } from '../lists.js';
import { escapeRegExp } from '../text.js';
import { countTokens } from '../tokens/tokenizer.js';
import { ANY_SHAPE, KNOWN_SHAPES } from './credential-values.js';
import { type Credential, findCredentials, type Occasion } from './credentials.js';
import { spellingsOf } from './swap.js';

export const MASK = '[redacted]';
const MANY = 100;

/** An escape such as `%3A` or `\n` ends in a letter, and still parts two words. */
const WORD_START = String.raw`(?<=^|[^\w-]|%[\dA-Fa-f]{2}|\\[nrt]|\\u[\dA-Fa-f]{4}|\[\d{1,2}m)`;
const WORD_END = String.raw`(?![\w-])`;
const AFTER_NAME = String.raw`(?<=(?:pass(?:word|wd|phrase)|pwd|secret|token)\\?["']?(?: is | ?[=:] ?)\\?["'\x60]?)`;

interface KnownSecret {
  label: string;
  value: string;
  pattern: RegExp;
  /** Short enough to turn up by chance, so it is masked only as a whole word and its echo proves nothing. */
  weak: boolean;
  /** Known to be a credential, and not merely masked in case it is one. */
  credential: boolean;
  /** What stands for it in definitions, once that has been worked out. */
  inDefinitions?: RegExp;
}

const isWeak = (value: string): boolean => value.length < 8 || /^[a-z]{1,11}$/i.test(value);
const anySpelling = (value: string): string => `(?:${spellingsOf(value).map(escapeRegExp).join('|')})`;
const afterName = (value: string): RegExp => new RegExp(AFTER_NAME + anySpelling(value) + WORD_END, 'gi');

/** A password such as "postgres" or "1234", which a definition may well use in its everyday sense. */
function isEverydayWord({ label, value }: KnownSecret): boolean {
  const isInName = label.toLowerCase().includes(value.toLowerCase());
  // The tokenizer's vocabulary serves as a dictionary, of many languages and of product names.
  return isInName || '1234567'.startsWith(value) || countTokens(` ${value}`) === 1;
}

/** What masking needs to know of a server's reply. */
type ReplyLike = { kind: string; result?: Json; detail?: string; stderr?: string[] };

/** A secret in a reply. The user gave the server a `given` one, and a `certain` one is beyond doubt. */
type Leak = { label: string; given: boolean; certain?: boolean };

/** The secrets of one target, and the masking of them in anything that leaves the process. */
export class Secrets {
  private known: KnownSecret[] = [];
  /** Values that went to the server as arguments. Their echo is no leak. */
  private readonly sent = new Set<string>();
  /** Values that the server gave away. */
  private readonly found = new Set<string>();

  add(label: string, value: string, credential = true): void {
    if (this.known.some((secret) => secret.value === value && (secret.credential || !credential))) return;
    this.keep(secretsFor(label, value, credential));
  }

  /** An agent is meant to send this value, so it is masked but its echo is no leak. */
  addArgument(name: string, value: string): void {
    this.add(name, value, false);
    if (!this.found.has(value)) this.sent.add(value);
  }

  include(other: Secrets): void {
    this.keep(other.known);
  }

  /** Longest first, so that a secret inside another does not leave the rest showing. */
  private keep(secrets: KnownSecret[]): void {
    if (secrets.length > 0) this.known = [...this.known, ...secrets].sort((a, b) => b.value.length - a.value.length);
  }

  mask(text: string): string {
    return maskShapes(this.known.reduce((current, { pattern }) => current.replace(pattern, MASK), text));
  }

  maskAll<T>(value: T): T {
    return mapStrings(
      value,
      (text) => this.mask(text),
      (key) => this.maskInDefinition(key),
    );
  }

  /** Masks a program's output as one text, since a key may run over several lines. */
  maskLines(lines: string[]): string[] {
    if (lines.length === 0) return [];
    const text = lines.join('\n');
    this.learn(text, { isError: true });
    return this.mask(text).split('\n');
  }

  maskReply<T extends ReplyLike>(reply: T): T {
    const { kind, detail = '', stderr = [] } = reply;
    if (kind === 'closed') return { ...reply, detail: this.mask(detail), stderr: this.maskLines(stderr) };
    return { ...this.maskAll(reply), kind };
  }

  /** Masks an everyday word only where it is given as a password, since elsewhere that would change what is graded. */
  maskDefinitions<T>(value: T): T {
    const mask = (text: string): string => this.maskInDefinition(text);
    // Most definitions hold no secret, and repeat their strings.
    return [...stringsIn(value)].some((text) => mask(text) !== text) ? mapStrings(value, mask, mask) : value;
  }

  private maskInDefinition(text: string): string {
    const masked = this.known.reduce((current, secret) => {
      if (current.search(secret.pattern) === -1) return current;
      secret.inDefinitions ??= secret.weak && isEverydayWord(secret) ? afterName(secret.value) : secret.pattern;
      return current.replace(secret.inDefinitions, MASK);
    }, text);
    return maskShapes(masked);
  }

  /** The credentials that a reply gives away. They are masked from then on. */
  leaksIn(reply: ReplyLike, call: { arguments?: JsonObject; inputs?: string[] } = {}): Leak[] {
    for (const text of stringsIn(call.arguments)) if (!this.found.has(text)) this.sent.add(text);
    if (reply.kind === 'closed') return [];
    const text = leaves(reply as Json)
      .map((leaf) => leaf.value)
      .join('\n');
    const given = this.known.filter(
      (secret) => secret.credential && !secret.weak && text.search(secret.pattern) !== -1,
    );
    const isError = reply.kind !== 'result' || objectOr(reply.result).isError === true;
    const sent = call.arguments ? JSON.stringify(call.arguments) : '';
    const isOurs = (value: string): boolean =>
      this.sent.has(value) || sent.includes(value) || given.some(({ pattern }) => value.search(pattern) !== -1);
    const others = this.learn(reply as Json, { isError, inputs: call.inputs }).filter(
      ({ certainty, value }) => certainty !== 'possible' && !isOurs(value),
    );
    const certainFirst = others.toSorted(
      (a, b) => Number(b.certainty === 'certain') - Number(a.certainty === 'certain'),
    );
    return uniqueBy(
      [
        ...given.map(({ label }) => ({ label, given: true })),
        ...uniqueBy(
          uniqueBy(certainFirst, ({ value }) => value),
          ({ label }) => label,
        ).map(({ label, certainty }) => ({
          label: this.maskInDefinition(label),
          given: false,
          ...(certainty === 'certain' && { certain: true }),
        })),
      ],
      (leak) => leak.label,
    );
  }

  /** Those of a known form come first, since their label says more. */
  private learn(output: Json, occasion: Occasion): Credential[] {
    const credentials = findCredentials(output, occasion).sort((a, b) => Number(b.shaped) - Number(a.shaped));
    const fresh = credentials.filter(({ value, shaped }) => !shaped && !this.found.has(value));
    for (const { value } of fresh) this.found.add(value);
    const secrets = uniqueBy(fresh, ({ value }) => value).flatMap(({ label, value }) =>
      // A guess must not blank out a plain word wherever it stands.
      /^[a-z]{1,11}$/i.test(value) || value.length < 6
        ? { label, value, pattern: afterName(value), weak: true, credential: false }
        : secretsFor(label, value, false),
    );
    this.keep(secrets.length > MANY ? merged(secrets) : secrets);
    return credentials;
  }
}

function secretsFor(label: string, value: string, credential: boolean): KnownSecret[] {
  if (value.length < 4) return [];
  const weak = isWeak(value);
  const pattern = new RegExp(weak ? WORD_START + anySpelling(value) + WORD_END : anySpelling(value), 'g');
  // Output is read a line at a time, so each line of a key must be known by itself.
  const lines = value.includes('\n') ? value.split('\n').map((line) => line.trim()) : [];
  return [
    { label, value, pattern, weak, credential },
    ...lines.filter((line) => line.length >= 16).flatMap((line) => secretsFor(label, line, false)),
  ];
}

/** A table of keys is masked by one pattern, since a pass over the text for each would take too long. */
function merged(secrets: KnownSecret[]): KnownSecret[] {
  const strong = secrets.filter(({ weak }) => !weak).sort((a, b) => b.value.length - a.value.length);
  const spellings = strong.flatMap(({ value }) => unique([value, JSON.stringify(value).slice(1, -1)]));
  const all = strong
    .slice(0, 1)
    .map((first) => ({ ...first, pattern: new RegExp(spellings.map(escapeRegExp).join('|'), 'g') }));
  return [...all, ...secrets.filter(({ weak }) => weak)];
}

function maskShapes(text: string): string {
  return text.length < 8 || !ANY_SHAPE.test(text)
    ? text
    : KNOWN_SHAPES.reduce((current, { pattern }) => current.replace(pattern, MASK), text);
}
