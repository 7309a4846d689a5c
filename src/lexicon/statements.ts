// Words for tools that run a statement.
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
