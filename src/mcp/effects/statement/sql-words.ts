import { groupOf } from '../../../base/text.js';
import { wordSet } from '../../../base/words.js';

/** SQL Server starts a new statement at any of these with no semicolon, and other dialects nest some in a query. */
export const WRITING_WORDS = wordSet('insert update delete merge into create alter drop truncate grant revoke');
export const EFFECT_WORDS =
  wordSet(`exec execute dbcc waitfor updatetext writetext setuser reconfigure nextval procedure
  updlock xlock tablock tablockx holdlock`);
/** These are names of columns too, so they pass where the word before them needs an operand. */
export const AMBIGUOUS_WORDS =
  wordSet(`commit rollback checkpoint shutdown revert kill backup restore deny use set declare
  begin save lock`);
export const BEFORE_OPERAND = wordSet('select distinct from join where and or not on by as when then , ( . = < >');

/** Built-in functions with effects. The list of pure ones decides what passes, but for a call without brackets. */
export const EFFECTFUL_NAME = groupOf(
  /nextval|setval|setseed|set_config|load_extension|writefile|dblink\w*|ts_stat|ts_rewrite|query_to_xml\w*|brin_\w+|gin_clean\w+/,
  /lo_(?:unlink|import|export|creat|put|from|truncate|open|close)\w*|lowrite/,
  /pg_(?:terminate|cancel|reload|rotate|promote|switch|create|drop|copy|notify|sleep|advisory|try_advisory|import|prewarm|truncate)\w*/,
  /pg_(?:replication_origin|replication_slot_|logical|wal_replay|backup|start_backup|stop_backup|stat_reset|stat_statements_reset)\w*/,
  /pg_(?:log_|file_(?:write|unlink|rename|sync)|read_|ls_)\w*/,
);

/** Keywords that a bracket may follow without being a call. */
export const BEFORE_BRACKET =
  wordSet(`select from join lateral where having on using as and or not in exists any all some
  between like ilike case when then else distinct union intersect except values group limit offset array row struct
  interval with char`);
/** The same for words that could name a function, each with the two keywords that must stand before it. */
export const BEFORE_BRACKET_AFTER: [ReadonlySet<string>, RegExp][] = [
  [wordSet('over filter against'), / (?:\)|nulls)$/],
  [wordSet('by'), / (?:group|order|partition)$/],
  [wordSet('rollup cube'), /^group by$/],
  [wordSet('sets'), / grouping$/],
  [wordSet('apply'), / (?:cross|outer)$/],
  [wordSet('top'), / (?:select|distinct)$/],
  [wordSet('zone'), /^at time$/],
  [wordSet('materialized'), /^as not$/],
  [wordSet('system bernoulli'), / tablesample$/],
  [
    wordSet('varchar nvarchar varying character decimal numeric float timestamptz vector'),
    / (?:::|character)$|^convert \($/,
  ],
];

export const TABLE_FUNCTIONS = wordSet(`unnest generate_series generate_subscripts json_each json_tree json_each_text
  jsonb_each jsonb_each_text json_array_elements jsonb_array_elements json_array_elements_text jsonb_array_elements_text
  json_object_keys jsonb_object_keys json_to_record jsonb_to_record json_to_recordset jsonb_to_recordset
  regexp_split_to_table regexp_matches string_to_table string_split`);

/** Pragmas whose argument names what to look at. */
export const INSPECTING_PRAGMAS = wordSet(`table_info table_xinfo table_list index_list index_info index_xinfo
  foreign_key_list foreign_key_check integrity_check quick_check`);
/** Pragmas that read only while they have no argument. */
export const REPORTING_PRAGMAS = wordSet(`database_list collation_list function_list compile_options user_version
  schema_version data_version application_id page_count page_size freelist_count encoding foreign_keys journal_mode`);

const AGGREGATES = `count count_big countif count_if sum total avg min max median mode stddev stddev_pop stddev_samp stdev
  variance var_pop var_samp corr covar_pop covar_samp regr_slope regr_intercept regr_r2 percentile_cont percentile_disc
  quantile quantile_cont approx_count_distinct approx_quantiles uniq uniqexact sumif avgif arg_max arg_min argmax argmin
  max_by min_by any_value bool_and bool_or every bit_and bit_or array_agg string_agg group_concat listagg grouping
  row_number rank dense_rank percent_rank cume_dist ntile lag lead first_value last_value nth_value`;
const NUMBERS = `abs sign ceil ceiling floor round trunc truncate mod div power pow sqrt cbrt exp ln log log2 log10 pi sin cos
  tan asin acos atan atan2 degrees radians rand random width_bucket safe_divide greatest least`;
const TEXTS = `length len char_length character_length octet_length bit_length datalength lower upper lcase ucase initcap trim
  ltrim rtrim btrim lpad rpad left right substr substring substring_index mid overlay position strpos instr locate
  charindex patindex concat concat_ws replace translate reverse repeat split split_part starts_with ends_with contains
  ascii chr unicode format printf quote quote_ident quote_literal hex to_hex encode decode md5 sha1 sha2 sha256 soundex
  field find_in_set regexp_replace regexp_match regexp_like regexp_substr regexp_count regexp_extract regexp_contains
  regexp_split_to_array match glob similarity levenshtein unaccent to_tsvector to_tsquery plainto_tsquery
  phraseto_tsquery websearch_to_tsquery ts_rank ts_rank_cd ts_headline bm25 snippet highlight`;
const TIMES = `now date time datetime timestamp current_date current_time current_timestamp clock_timestamp curdate curtime
  getdate getutcdate sysdate utc_timestamp today age extract date_part datepart datename date_trunc datetrunc date_bin
  timestamp_trunc time_bucket date_add date_sub dateadd date_diff datediff timediff timestampdiff timestampadd
  timestamp_diff timestamp_sub timestamp_add add_months last_day eomonth date_format format_date parse_date strftime
  strptime julianday unixepoch unix_timestamp from_unixtime str_to_date convert_tz timezone make_date make_interval
  make_timestamp to_char to_date to_timestamp to_number todate tostartofmonth year quarter month monthname week weekday
  yearweek day dayname dayofweek dayofmonth dayofyear hour minute second`;
const VALUES = `cast try_cast safe_cast convert try_convert coalesce nullif ifnull isnull nvl nvl2 if iif iff typeof
  array_length array_position array_to_string array_append array_cat array_remove array_upper array_lower
  array_contains string_to_array cardinality to_json to_jsonb row_to_json array_to_json json json_agg jsonb_agg
  json_object_agg jsonb_object_agg json_build_object jsonb_build_object json_build_array jsonb_build_array json_object
  json_array json_arrayagg json_objectagg json_group_array json_group_object json_extract json_extract_scalar
  json_extract_path json_extract_path_text jsonb_extract_path jsonb_extract_path_text json_value json_query json_unquote
  json_contains json_keys json_length json_array_length jsonb_array_length json_type json_typeof jsonb_typeof json_valid
  json_set jsonb_set jsonb_pretty jsonb_strip_nulls jsonb_path_query jsonb_path_query_first jsonb_path_exists
  st_astext st_asgeojson st_x st_y st_area st_distance st_dwithin st_contains st_intersects st_makepoint st_setsrid`;
const CATALOG = `version sqlite_version database schema user current_user current_database current_schema current_schemas
  current_setting db_name schema_name object_name object_id format_type obj_description col_description to_regclass
  has_table_privilege has_schema_privilege pg_typeof pg_size_pretty pg_column_size pg_database_size pg_relation_size
  pg_total_relation_size pg_table_size pg_indexes_size pg_get_constraintdef pg_get_indexdef pg_get_viewdef pg_get_expr
  pg_get_functiondef pg_get_triggerdef pg_get_userbyid pg_table_is_visible pg_backend_pid pg_blocking_pids
  pg_is_in_recovery pg_postmaster_start_time`;

export const PURE_FUNCTIONS: ReadonlySet<string> = new Set([
  ...wordSet([AGGREGATES, NUMBERS, TEXTS, TIMES, VALUES, CATALOG].join(' ')),
  ...TABLE_FUNCTIONS,
  ...[...INSPECTING_PRAGMAS].map((name) => `pragma_${name}`),
]);
