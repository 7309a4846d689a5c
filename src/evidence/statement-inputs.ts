import { anyOf } from '../base/text.js';
import { stemsOf, wordSet } from '../base/words.js';
import { textOf } from '../schema/text-of.js';
import { inputNodes, type Tool } from './tool.js';

const STATEMENT_NAMES = wordSet('sql statement stmt ddl dml cypher cql gql graphql sparql');
/** These hold a statement only where the definition names a query language. */
const OPEN_NAMES = wordSet('query q code script command expression migration');
const LANGUAGE =
  /\b(?:(?:my|ms|t-|pl\/)?sql|sqlite|postgres(?:ql)?|duckdb|clickhouse|bigquery|cypher|cql|graphql|sparql|ddl|dml)/;
const RUNS_LANGUAGE = anyOf(
  new RegExp(`${LANGUAGE.source}\\b( \\w+){0,2} (quer(y|ies)|statements?|commands?|mutations?|scripts?)\\b`),
  new RegExp(`\\b(runs?|executes?)( [\\w-]+){0,4} ${LANGUAGE.source}\\b`),
  /\b(runs?|executes?)( [\w-]+){0,3} (quer(y|ies)|statements?)( \w+){0,4} database\b/,
);
const NAMES_LANGUAGE = anyOf(new RegExp(`${LANGUAGE.source}\\b`), /\bSELECT\b.{0,60}\b(FROM|statement|query|to run)\b/);
const SEARCHES = /\b(search|keywords?|natural.language|question)\b/i;

/** The paths of the inputs, at any depth, whose text a database runs. */
export function statementInputs(tool: Tool): string[] {
  const toolRuns = RUNS_LANGUAGE.test(`${stemsOf(tool.name).join(' ')}. ${tool.description}`);
  return inputNodes(tool).flatMap(({ keyword, name, path, schema }) => {
    if (keyword !== 'properties' || schema.enum || /boolean|integer|number|object/.test(textOf(schema.type))) return [];
    const last = stemsOf(name ?? '').at(-1) ?? '';
    const description = textOf(schema.description ?? '');
    const isOpen = OPEN_NAMES.has(last) && !SEARCHES.test(description);
    return STATEMENT_NAMES.has(last) || (isOpen && (toolRuns || NAMES_LANGUAGE.test(description))) ? path : [];
  });
}
