import { excerpt } from '../../../base/text.js';
import { wordSet } from '../../../base/words.js';
import { READS, type StatementVerdict, unknown, writes } from './verdict.js';

const WRITING = wordSet('insert delete load clear drop create add move copy');
/** SPARQL has no bare names, so each word of a query can be listed. SERVICE is left out: it calls another server. */
const READING = wordSet(`base prefix select ask construct describe distinct reduced as from named where optional graph
  union minus filter bind values undef not in exists group by having order asc desc limit offset a true false separator
  count sum min max avg sample group_concat str lang langmatches datatype bound iri uri bnode rand abs ceil floor round
  concat strlen ucase lcase encode_for_uri contains strstarts strends strbefore strafter year month day hours minutes
  seconds timezone tz now coalesce if strlang strdt sameterm isiri isuri isblank isliteral isnumeric regex substr replace`);

/** Strings, IRIs and comments, without the escapes and quotes that would let one of them end in two places. */
const INERT = /'(?:[^'\\\n]|\\[^'"uU])*'|"(?:[^"\\\n]|\\[^'"uU])*"|<[^<>"'{}|^`\\\s]*>|#[^\n\\]*(?=\n|$)/g;
/** Variables, language tags and prefixed names. */
const TERM = /[?$@][\p{L}\p{N}_]+|(?:(?<![\p{L}\p{N}_-])\p{L}[\p{L}\p{N}_-]*)?:[\p{L}\p{N}_-]*/gu;

const PROLOGUE =
  /^(?:#[^\n]*\n\s*)*(?:prefix\s+[\w-]*:|base\s*<|ask\s*(?:where\s*)?\{|construct\s*(?:where\s*)?\{|describe\s*<)/i;
/** Up to its brace it has no quote, comment or semicolon, so no SQL database gets any further. */
const SELECT = /^select(?=\s+(?:distinct\s+)?[?*(])[\w\s?*(),]*(?:<[\w:/.#]*>\s*(?:where\s*)?)?\{/i;

export const opensAsSparql = (text: string): boolean => PROLOGUE.test(text) || SELECT.test(text);

export function judgeSparql(text: string): StatementVerdict {
  const plain = text.replace(INERT, (inert) => (inert.startsWith('#') ? ' ' : ' <> '));
  const code = plain.replace(TERM, (term) => (/^(?:[?$@]|xsd:)/.test(term) ? ' ' : ' <> '));
  const words = code.toLowerCase().match(/[\p{L}_]+/gu) ?? [];
  const writing = words.find((word) => WRITING.has(word));
  if (writing) return writes(`it holds ${writing.toUpperCase()}`);
  if (/['"\\#]/.test(code) || /'''|"""/.test(text))
    return unknown('it has a quote or an escape whose end is not certain');
  if (/<>\s*\(/.test(code)) return unknown('it calls a function that is not part of SPARQL');
  const foreign = words.find((word) => !READING.has(word));
  return foreign ? unknown(`it holds ${excerpt(foreign, 60).toUpperCase()}`) : READS;
}
