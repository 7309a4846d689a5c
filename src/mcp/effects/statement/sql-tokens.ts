import { quote } from '../../../base/text.js';
import { type Objection, unknown } from './verdict.js';

export interface Token {
  /** A `name` is in double quotes or backticks, and a `value` is a number or a placeholder. */
  kind: 'word' | 'name' | 'string' | 'value' | 'symbol';
  /** What a word or a name says, in lower case, or the symbol. Empty for the other kinds. */
  text: string;
  /** Whether it touches the token before it. */
  joined: boolean;
}

type Kind = Token['kind'] | 'space' | 'comment';
type Pattern = [Kind, RegExp];

/** Only what every dialect ends in the same place. Text that fits none of these is not judged. */
const PATTERNS: Pattern[] = [
  ['space', /[ \t\r\n]+/y],
  ['comment', /--(?=[ \t\r\n]|$)[^\n]*|\/\*(?!M?!|\+)[\s\S]*?\*\//y],
  ['string', /(?:[enxb](?='))?'(?:[^']|'')*'/iy],
  ['name', /"(?:[^"]|"")*"|`(?![^`]*--)[\p{L}\p{N}_ .$-]+`/uy],
  // Oracle's q'[…]' and Postgres's U&"…" have quoting rules of their own.
  ['word', /(?!n?q'|u&["'])[\p{L}_][\p{L}\p{M}\p{N}_$]*/iuy],
  ['value', /(?:0x[\da-f]+|(?:\d+\.?\d*|\.\d+)(?:e[+-]?\d+)?)(?![\p{L}\p{N}_$.])/iuy],
  // SQLite reads a bracket after a placeholder as part of its name, with any quote that is in it.
  [
    'value',
    /(?:\$\d+|(?::|@@?)\w+|\?\d+|%s|%\(\w+\)s)(?![\p{L}\p{N}_$]|[\w:$\P{ASCII}]{0,200}\((?![\d,]*\))|[\w:$\P{ASCII}]{200})/uy,
  ],
  [
    'symbol',
    /::|#>>?|->>?|@>|<@(?!\w)|@@(?=\s)|\?[|&]|<=>|<->|[<>!]=|<>|=>|\|\||&&|!?~\*?|-(?!-)|\/(?![/*])|[(),.;[\]+*%<>=|&^?]|:(?=[\s\]])/y,
  ],
];
const HASH_COMMENT: Pattern = ['comment', /#[^\n]*/y];

const ambiguous = (what: string): Objection => unknown(`SQL dialects disagree on ${what}`);

/** Why a string, a quoted name or a comment could end elsewhere in some dialect. `after` is the text that follows it. */
function doubtAbout(kind: Kind, raw: string, after: string): Objection | null {
  if (kind === 'comment') return /^\/\*[\s\S]*\/\*/.test(raw) ? ambiguous('a comment inside a comment') : null;
  const mark = raw.at(-1) ?? '';
  const body = raw.slice(raw.indexOf(mark) + 1);
  const escapeAt = body.replaceAll('\\\\', '..').indexOf(`\\${mark}`);
  // Where no further quote could close it, the other reading is a syntax error.
  if (escapeAt >= 0 && (escapeAt < body.length - 2 || after.includes(mark)))
    return ambiguous('a backslash before a quote');
  const triple = mark.repeat(3);
  return body.startsWith(mark + mark) && (body.slice(2) + after).includes(triple) ? ambiguous('triple quotes') : null;
}

function matchAt(text: string, at: number, patterns: Pattern[]): [Kind, string] | null {
  for (const [kind, pattern] of patterns) {
    pattern.lastIndex = at;
    const [raw] = pattern.exec(text) ?? [];
    if (raw) return [kind, raw];
  }
  return null;
}

function sqlTextOf(kind: Token['kind'], raw: string): string {
  if (kind === 'string' || kind === 'value') return '';
  return (kind === 'name' ? raw.slice(1, -1) : raw).toLowerCase();
}

/** Splits SQL of any dialect. With `hashComments`, Postgres's `#>` opens a comment, as it does in MySQL. */
export function lexSql(text: string, hashComments = false): Token[] | Objection {
  const patterns = hashComments ? [HASH_COMMENT, ...PATTERNS] : PATTERNS;
  const tokens: Token[] = [];
  let joined = false;
  // SQLite and SQL Server take what is in square brackets for a name, so to them a quote in there opens nothing.
  let inBrackets = false;
  for (let at = 0; at < text.length; ) {
    const [kind, raw] = matchAt(text, at, patterns) ?? [];
    if (!kind || !raw) return ambiguous(`how to read ${quote(text.slice(at), 16)}`);
    at += raw.length;
    if (kind === 'comment' || kind === 'string' || kind === 'name') {
      const doubt =
        inBrackets && raw.includes(']') ? ambiguous('a ] in quotes') : doubtAbout(kind, raw, text.slice(at));
      if (doubt) return doubt;
    }
    if (raw === '[') inBrackets = true;
    if (raw === ']' && text[at] !== ']' && text[at - 2] !== ']') inBrackets = false;
    if (kind !== 'space' && kind !== 'comment') tokens.push({ kind, text: sqlTextOf(kind, raw), joined });
    joined = kind !== 'space' && kind !== 'comment';
  }
  return tokens;
}

/** The keyword or symbol that a token is. A quoted name or a string is neither, whatever it says. */
export const tokenKey = (token: Token | undefined): string =>
  token?.kind === 'word' || token?.kind === 'symbol' ? token.text : '';

/** For each round bracket the place of its partner, or `null` if one has none. */
export function partnersOf(tokens: Token[]): Map<number, number> | null {
  const partners = new Map<number, number>();
  const open: number[] = [];
  for (const [at, token] of tokens.entries()) {
    if (tokenKey(token) === '(') open.push(at);
    if (tokenKey(token) !== ')') continue;
    const start = open.pop();
    if (start === undefined) return null;
    partners.set(start, at).set(at, start);
  }
  return open.length === 0 ? partners : null;
}
