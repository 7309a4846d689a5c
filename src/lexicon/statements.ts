// Words for tools that run a statement.
import { anyOf } from '../base/text.js';
import { wordSet } from '../base/words.js';

/** As the choice of an operation, these may do what they name. */
export const MAY_BE_A_VERB = wordSet('index log report template type version state check');
export const RUNS = wordSet('execute exec run');
/** A tool that is named so does more with its statement than run it, or is not meant for reading. */
export const MORE_THAN_A_QUERY = wordSet(
  'migration migrate mutation ddl dml job schedule export transaction batch script',
);
export const NAMES_A_WRITE = /\b(insert|updat|delet|drop|alter|creat|modif|truncat)\w*/i;
export const NAMES_A_READ = /\b(select|read|any|arbitrary|raw)\b/i;
export const NAMES_SQL = /sql|postgres|duckdb|clickhouse|\bSELECT\b/i;
export const NAMES_CYPHER = /cypher/i;
export const NAMES_PIPELINE = /mongo|aggregat/i;
/** These bill each query by what it scans or how long it runs, whatever its LIMIT. */
export const METERED_ENGINE = /big ?query|athena|snowflake|databricks|redshift|synapse/i;
export const CLAIMS_ONLY_READS = /\bread.only\b|\bonly SELECT\b|^\W*\w+ (an? )?SELECT\b/i;
export const STATEMENT_NAMES = wordSet('sql statement stmt ddl dml cypher cql gql graphql sparql');
/** These hold a statement only where the definition names a query language. */
export const OPEN_NAMES = wordSet('query q code script command expression migration');
/** `sql_text` and `query_string` are named by their other word. */
export const FORMS = wordSet('text string str');
export const LANGUAGE =
  /\b(?:(?:my|ms|t-|pl\/)?sql|sqlite|postgres(?:ql)?|duckdb|clickhouse|bigquery|cypher|cql|graphql|sparql|ddl|dml)/;
export const NAMES_LANGUAGE = anyOf(
  new RegExp(`${LANGUAGE.source}\\b`),
  /\bSELECT\b.{0,60}\b(FROM|statement|query|to run)\b/,
);
export const SEARCHES = /\b(search|keywords?|natural.language|question)\b/i;
/** A tool that takes a statement and does not run it. */
export const ONLY_PLANS = /\b(explain|plan|validat|lint|format|pars|estimat|translat|optimi[sz]|analy[sz]|dry.run)/i;
export const FORBIDS_WRITING =
  /read.?only|\bonly\b|not (allowed|permitted)|permission|denied|forbid|must (be|start)|reject/i;
