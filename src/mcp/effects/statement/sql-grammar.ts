import { TimeBudget } from '../../../base/schema/time-budget.js';
import { type Token, tokenKey } from './sql-tokens.js';
import { type Objection, unknown } from './verdict.js';

/** Each grammar is loaded only when those before it have refused a query. */
const GRAMMARS = {
  postgresql: () => import('node-sql-parser/build/postgresql.js'),
  mysql: () => import('node-sql-parser/build/mysql.js'),
  sqlite: () => import('node-sql-parser/build/sqlite.js'),
  transactsql: () => import('node-sql-parser/build/transactsql.js'),
};

const SUBQUERY = '( select 1 )';

/** Harmless syntax that the grammars lack, and what they get in its place. */
const RESPELLINGS: [RegExp, string][] = [
  [/^values /, 'select 1 where 1 in '],
  [/^table /, 'select * from '],
  [/\bas (?:not )?materialized \(/g, 'as ('],
  [/(?: offset 1 rows?)? fetch (?:first|next) (?:1 )?rows? (?:only|with ties)\b/g, ''],
  [/ with ordinality\b/g, ''],
  [/\bgrouping sets \(/g, 'coalesce ('],
  [/(?<=[(,] )\( \)/g, '1'],
  [/ qualify /g, ' having '],
  [/ (?:is (?:not )?distinct from|= =) /g, ' = '],
  [/ range between interval 's' (?:\w+ )?preceding /g, ' rows between 1 preceding '],
  [/\b(?:current_user|session_user)\b(?! \()/g, 'x'],
  [/ \[ 1 1 \]/g, ' [ 1 ]'],
  [/\b(?:try|safe)_cast \(/g, 'cast ('],
  [/ (?:<->|<=>|@@|\?[|&]|\?(?= 's')) /g, ' = '],
  [
    / :: (?:double precision|character varying|timestamp with(?:out)? time zone|\w+)(?: \( 1(?: , 1)? \))?(?: \[ \])?/g,
    '',
  ],
  [/(?<=\bsubstring \( [^()]{1,200}) (?:from|for) /g, ' , '],
];

function spellingOf(token: Token, next: Token | undefined): string {
  if (token.kind === 'string') return "'s'";
  if (token.kind === 'value') return '1';
  if (token.kind === 'name') return 'x';
  if (token.kind === 'word') return /^\w+$/.test(token.text) ? token.text : 'x';
  return token.text === '?' && next?.kind !== 'string' ? '1' : token.text;
}

/**
 * The query and each of its subqueries, with no comment and with plain stand-ins for strings, names and placeholders.
 * The parser thus has no quoting to misread, and no nested subquery, on which its time grows exponentially.
 */
function partsOf(tokens: Token[]): string[] {
  const parts: string[] = [];
  const outer: string[][] = [];
  let current: string[] = [];
  for (const [at, token] of tokens.entries()) {
    const key = tokenKey(token);
    const before = tokenKey(tokens[at - 1]);
    if (key === '(' || key === '[') {
      const isName = key === '[' && before !== 'array' && !(token.joined && /[\w)\]]$/.test(before));
      outer.push(current);
      current = [isName ? 'x' : key];
    } else if (key === ')' || key === ']') {
      const [opening, ...inner] = current;
      const isQuery = opening === '(' && /^(?:select|with|values)$/.test(inner[0] ?? '');
      if (isQuery) parts.push(inner.join(' '));
      current = outer.pop() ?? [];
      current.push(isQuery ? SUBQUERY : opening === 'x' ? 'x' : [opening, ...inner, key].join(' '));
    } else current.push(spellingOf(token, tokens[at + 1]));
  }
  return [...parts, [...outer, current].flat().join(' ')].map(respelled);
}

function respelled(part: string): string {
  const text = RESPELLINGS.reduce((changed, [from, to]) => changed.replace(from, to), part).replaceAll(' . ', '.');
  // The rows of VALUES become one list. Some grammars want a function's bracket to touch its name.
  return (part.startsWith('values ') ? text.replaceAll(' ) , ( ', ' , ') : text).replace(
    /(?<=\w) \(/g,
    (bracket, at) =>
      /\b(?:count|sum|avg|min|max|cast|group_concat|extract)$/.test(text.slice(Math.max(0, at - 20), at))
        ? '('
        : bracket,
  );
}

/** Objects unless each query, and each subquery in them, is one SELECT in some dialect. */
export async function faultInGrammar(queries: Token[][]): Promise<Objection | null> {
  let unparsed = [...new Set(queries.flatMap(partsOf))];
  for (const [database, load] of Object.entries(GRAMMARS)) {
    if (unparsed.length === 0) break;
    const parser = new (await load()).Parser();
    const isSelect = (part: string): boolean => {
      try {
        const trees = [parser.astify(part, { database })].flat();
        return trees.length === 1 && trees[0]?.type === 'select';
      } catch {
        return false;
      }
    };
    try {
      unparsed = new TimeBudget().run(() => unparsed.filter((part) => !isSelect(part)));
    } catch {
      return unknown('it takes too long to parse');
    }
  }
  return unparsed.length === 0 ? null : unknown('it could not be parsed as a SELECT');
}
