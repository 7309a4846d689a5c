import { excerpt } from '../../../base/text.js';
import { wordSet } from '../../../base/words.js';
import { READS, type StatementVerdict, unknown, writes } from './verdict.js';

const WRITING = wordSet('create merge delete detach nodetach set remove drop foreach insert');
const UNPROVED = wordSet('load alter rename grant deny revoke start stop terminate enable transactions');
const READING_PROCEDURES = wordSet(`db.labels db.relationshiptypes db.propertykeys db.schema.visualization
  db.schema.nodetypeproperties db.schema.reltypeproperties db.index.fulltext.querynodes db.index.vector.querynodes`);
/** Pure functions, and the keywords that a bracket may follow. */
const BEFORE_BRACKET = wordSet(`match where and or xor not in return with by distinct when then else case unwind call
  abs all allshortestpaths any avg ceil coalesce collect count date datetime duration duration.between duration.indays
  elementid endnode exists exp floor head id isempty keys labels last left length localdatetime log ltrim max min nodes
  none percentilecont percentiledisc point point.distance properties rand range reduce relationships replace reverse
  right round rtrim shortestpath sign single size split sqrt startnode stdev substring sum tail time timestamp toboolean
  tofloat tointeger tolower tostring toupper trim type`);

/** Strings, quoted names and comments. A backslash may not stand before a quote or spell a character. */
const INERT = /'(?:[^'\\]|\\[^'"uU])*'|"(?:[^"\\]|\\[^'"uU])*"|`[^`\\]*`|\/\/[^\n\\]*(?=\n|$)|\/\*[^\\]*?\*\//g;
const NAME = /([.:$]\s*)?([\p{L}_][\p{L}\p{N}_]*(?:\s*\.\s*[\p{L}_][\p{L}\p{N}_]*)*)(?=\s*([(:])?)/gu;

export const opensAsCypher = (text: string): boolean =>
  /^(?:\/\/[^\n]*\n\s*)*(?:(?:explain|profile)\s+)?(?:(?:optional\s+)?match\s*(?:\w+\s*=|\()|(?:unwind|return)\s|call\s+db\.)/i.test(
    text,
  );

export function judgeCypher(text: string): StatementVerdict {
  const code = text.replace(INERT, (inert) => (inert.startsWith('/') ? ' ' : ' _ '));
  if (/['"`\\]|\/[/*]/.test(code)) return unknown('it has a quote or an escape whose end is not certain');
  let doubt = /;(?!$)/.test(text) ? 'it has a semicolon before its end' : '';
  // A number can run into a keyword, as in "1e1SET".
  if (/(?<![\p{L}\p{N}_$])\d+[\p{L}_]/u.test(code)) doubt ||= 'it has a number that runs into a word';
  let previous = '';
  for (const { 0: whole, 1: sigil, 2: written = '', 3: next, index } of code.matchAll(NAME)) {
    const name = written.toLowerCase().replace(/\s/g, '');
    const isLabel = sigil && !(whole.startsWith('.') && /\d/.test(code[index - 1] ?? ''));
    const isKeyword = !isLabel && next !== ':';
    // "Return the book and remove the fee" opens as Cypher does, but has no pattern.
    if (isKeyword && WRITING.has(name))
      return (code.includes('(') ? writes : unknown)(`it holds ${name.toUpperCase()}`);
    if (isKeyword && UNPROVED.has(name)) doubt ||= `it holds ${name.toUpperCase()}`;
    // A procedure needs no brackets, and "CALL {" opens a subquery.
    const isCalled = next === '(' || previous === 'call';
    if (isCalled && !BEFORE_BRACKET.has(name) && !READING_PROCEDURES.has(name))
      doubt ||= `it calls ${excerpt(name, 60)}, which is not known to be free of effects`;
    previous = isKeyword && !/^\s*[{(]/.test(code.slice(index + whole.length)) ? name : '';
  }
  return doubt ? unknown(doubt) : READS;
}
