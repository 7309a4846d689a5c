import { excerpt } from '../../../base/text.js';
import { partnersOf, type Token, tokenKey } from './sql-tokens.js';
import {
  AMBIGUOUS_WORDS,
  BEFORE_BRACKET,
  BEFORE_BRACKET_AFTER,
  BEFORE_OPERAND,
  EFFECT_WORDS,
  EFFECTFUL_NAME,
  PURE_FUNCTIONS,
  TABLE_FUNCTIONS,
  WRITING_WORDS,
} from './sql-words.js';
import { type Objection, unknown } from './verdict.js';

const IS_EFFECTFUL = new RegExp(`^${EFFECTFUL_NAME.source}$`);
const OPENS_QUERY = /^(?:select|with|values)$/;

/** One token with its surroundings. */
interface TokenContext {
  token: Token;
  /** The keyword or symbol at this distance from the token. */
  key(offset: number): string;
  /** The distance to the partner of the bracket at this distance. */
  partner(offset: number): number;
  near(offset: number): Token | undefined;
}

const unprovedCall = (name: string): Objection =>
  unknown(`it calls ${excerpt(name, 60) || 'something'}, which is not known to be free of effects`);

/** Whether the brackets after a name list the columns of an alias or a CTE, and are not a call. */
function namesColumns({ key, partner }: TokenContext): boolean {
  if (key(-1) === 'as' || (key(-1) === 'ordinality' && key(-2) === 'with')) return true;
  if (key(-1) === ')') {
    const start = partner(-1);
    const isDerivedTable = OPENS_QUERY.test(key(start + 1)) && /^(?:from|join|lateral|,)$/.test(key(start - 1));
    return isDerivedTable || TABLE_FUNCTIONS.has(key(start - 1));
  }
  const end = partner(1);
  const body = [2, 3, 4, 5].map((step) => key(end + step)).join(' ');
  return (
    /^(?:with|recursive|,)$/.test(key(-1)) &&
    key(end + 1) === 'as' &&
    /^(?:(?:not )?materialized )?\( (?:select|with|values)\b/.test(body)
  );
}

function callAt(place: TokenContext): Objection | null {
  const { token, key } = place;
  if (key(1) !== '(' || token.kind === 'value' || (token.kind === 'symbol' && token.text !== ']')) return null;
  const name = tokenKey(token);
  if (key(-1) === '.')
    return key(-2) === 'pg_catalog' && key(-3) !== '.' && PURE_FUNCTIONS.has(name)
      ? null
      : unprovedCall(`${key(-2)}.${token.text}`);
  const before = `${key(-2)} ${key(-1)}`;
  const isKeyword =
    BEFORE_BRACKET.has(name) || BEFORE_BRACKET_AFTER.some(([words, after]) => words.has(name) && after.test(before));
  return isKeyword || PURE_FUNCTIONS.has(name) || namesColumns(place) ? null : unprovedCall(token.text);
}

/** Postgres runs `(7).f` and `alias.f` as calls of f. */
function fieldCallAt({ token, key }: TokenContext): Objection | null {
  if (key(-1) !== '.' || token.kind === 'symbol') return null;
  const isOfValue = key(-2) === ')' && !/^(?:key|value)$/.test(token.text);
  return isOfValue || IS_EFFECTFUL.test(token.text) ? unprovedCall(token.text) : null;
}

function keywordAt({ token, key, near, partner }: TokenContext): Objection | null {
  if (token.kind !== 'word') return null;
  const word = token.text;
  const holds = (words: string): Objection => unknown(`it holds ${words.toUpperCase()}`);
  if (word === 'for' && /^(?:update|share|key|no)$/.test(key(1))) return unknown('it locks rows');
  if (word === 'next' && key(1) === 'value') return holds('next value');
  // After a number, a dot is the number's own.
  const isField = key(-1) === '.' && token.joined && near(-1)?.joined && near(-2)?.kind !== 'value';
  if (isField && word !== 'nextval') return null;
  const isRounding =
    word === 'truncate' && key(1) === '(' && key(partner(1) - 2) === ',' && near(partner(1) - 1)?.kind === 'value';
  if ((WRITING_WORDS.has(word) && !isRounding) || EFFECT_WORDS.has(word)) return holds(word);
  const isName = BEFORE_OPERAND.has(key(-1)) || (word === 'set' && key(-1) === 'character');
  return AMBIGUOUS_WORDS.has(word) && !isName ? holds(word) : null;
}

/** The first keyword or call in a query that could have an effect. */
export function effectIn(tokens: Token[]): Objection | null {
  const partners = partnersOf(tokens);
  if (!partners) return unknown('its brackets do not match');
  for (const [at, token] of tokens.entries()) {
    const place: TokenContext = {
      token,
      key: (offset) => tokenKey(tokens[at + offset]),
      partner: (offset) => (partners.get(at + offset) ?? at) - at,
      near: (offset) => tokens[at + offset],
    };
    const objection = keywordAt(place) ?? callAt(place) ?? fieldCallAt(place);
    if (objection) return objection;
  }
  return null;
}
