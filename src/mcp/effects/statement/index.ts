import { type Json, parseJson } from '../../../base/json.js';
import { formatNumber } from '../../../base/text.js';
import { judgeCypher, opensAsCypher } from './cypher.js';
import { judgeGraphql, opensAsGraphql } from './graphql.js';
import { judgeMongo, writeInMongoText } from './mongo.js';
import { judgeSparql, opensAsSparql } from './sparql.js';
import { judgeSql } from './sql.js';
import { type StatementVerdict, unknown } from './verdict.js';
import { writeShapeIn } from './write-shapes.js';

export type { Objection, StatementVerdict } from './verdict.js';

const MAX_LENGTH = 50_000;
/** Lexers disagree on which of these end a comment, a line or the whole text. */
const CONTROL = /(?![\t\n]|\r\n)[\p{Cc}\p{Zl}\p{Zp}]/u;

/**
 * What a database would do with `statement`, whose language and dialect are not known.
 * Text may be SQL, Cypher, GraphQL, SPARQL or MongoDB's JSON. An object or a list is taken for the last.
 */
export async function judgeStatement(statement: Json): Promise<StatementVerdict> {
  if (typeof statement !== 'string') return judgeMongo(statement);
  const inMongo = writeInMongoText(statement);
  if (inMongo) return inMongo;
  const verdict = await judgeText(statement.trim());
  return verdict.effect === 'unknown' ? (writeShapeIn(statement) ?? verdict) : verdict;
}

function judgeText(text: string): StatementVerdict | Promise<StatementVerdict> {
  if (text.length > MAX_LENGTH) return unknown(`it is longer than ${formatNumber(MAX_LENGTH)} characters`);
  if (CONTROL.test(text)) return unknown('it holds a control character');
  const json = parseJson(text);
  // To SQL Server a list opens a name in brackets, which can end inside one of its strings.
  if (Array.isArray(json) && text.includes(';')) return unknown('another query language would read it differently');
  if (typeof json === 'object') return judgeMongo(json);
  if (opensAsGraphql(text)) return judgeGraphql(text);
  if (opensAsSparql(text)) return judgeSparql(text);
  return opensAsCypher(text) ? judgeCypher(text) : judgeSql(text);
}
