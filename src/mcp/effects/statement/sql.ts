import { excerpt } from '../../../base/text.js';
import { wordSet } from '../../../base/words.js';
import { effectIn } from './sql-effects.js';
import { faultInGrammar } from './sql-grammar.js';
import { lexSql, type Token, tokenKey } from './sql-tokens.js';
import { INSPECTING_PRAGMAS, REPORTING_PRAGMAS } from './sql-words.js';
import { type Objection, READS, type StatementVerdict, unknown } from './verdict.js';

const QUERIES = wordSet('select with values table (');
const EXPLAINS = wordSet('explain describe desc');
const EXPLAIN_OPTIONS = wordSet(`analyze analyse verbose costs settings buffers wal timing summary format text json xml
  yaml tree traditional extended query plan for true false on off ( ) , =`);

function statementsOf(tokens: Token[]): Token[][] {
  const statements: Token[][] = [[]];
  for (const token of tokens) {
    if (tokenKey(token) === ';') statements.push([]);
    else statements.at(-1)?.push(token);
  }
  return statements.filter((statement) => statement.length > 0);
}

/** A letter for each name or value, and each symbol as it is, so that a short statement can be matched whole. */
const outlineOf = (tokens: Token[]): string =>
  tokens.map(({ kind, text }) => (kind === 'symbol' ? text : 'n')).join('');

function isReadingPragma([, ...tokens]: Token[]): boolean {
  const [name, ...rest] = tokenKey(tokens[1]) === '.' ? tokens.slice(2) : tokens;
  if (INSPECTING_PRAGMAS.has(tokenKey(name))) return /^(?:\(n\))?$/.test(outlineOf(rest));
  return REPORTING_PRAGMAS.has(tokenKey(name)) && rest.length === 0;
}

/** The query that the statement runs or explains, which is empty for a statement that only asks for metadata. */
function queryOf(tokens: Token[]): Token[] | Objection {
  const [verb = '', second] = tokens.slice(0, 2).map(tokenKey);
  if (QUERIES.has(verb)) return effectIn(tokens) ?? tokens;
  if (verb === 'pragma') return isReadingPragma(tokens) ? [] : unknown('it is a PRAGMA that is not known to read');
  if (verb === 'show') {
    const rest = tokens.slice(second === 'create' ? 2 : 1);
    return effectIn(rest) ?? (outlineOf(rest).includes('(') ? unknown('it is not a plain SHOW') : []);
  }
  if (!EXPLAINS.has(verb))
    return unknown(verb ? `it opens with ${excerpt(verb, 30).toUpperCase()}` : 'it is not a query');
  const subject = tokens.slice(second === 'table' ? 2 : 1);
  if (/^n(?:\.n){0,2}$/.test(outlineOf(subject))) return effectIn(subject) ?? [];
  // With ANALYZE the statement is run, so it must read whatever the options are.
  let start = tokens.findIndex((token, at) => at > 0 && !EXPLAIN_OPTIONS.has(tokenKey(token)));
  while (tokenKey(tokens[start - 1]) === '(') start--;
  const explained = tokens.slice(start);
  return QUERIES.has(tokenKey(explained[0])) ? queryOf(explained) : unknown('what it explains is not a query');
}

function queriesIn(text: string, hashComments: boolean): Token[][] | Objection {
  const tokens = lexSql(text, hashComments);
  if (!Array.isArray(tokens)) return tokens;
  const queries: Token[][] = [];
  for (const statement of statementsOf(tokens)) {
    const query = queryOf(statement);
    if (!Array.isArray(query)) return query;
    if (query.length > 0) queries.push(query);
  }
  return queries;
}

/**
 * The tokens decide whether anything in the text could have an effect, since the parser's trees leave some calls and
 * clauses out. The parser then confirms that no statement of another kind hides among them.
 */
export async function judgeSql(text: string): Promise<StatementVerdict> {
  const queries = queriesIn(text, false);
  if (!Array.isArray(queries)) return queries;
  const inMysql = text.includes('#') ? queriesIn(text, true) : [];
  if (!Array.isArray(inMysql)) return unknown(`MySQL takes # for a comment, and then ${inMysql.reason}`);
  return (await faultInGrammar(queries)) ?? READS;
}
