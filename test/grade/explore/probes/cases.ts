/** For each fault of the two servers: the probe that must fail, its rule and the severity. */
export const PROBE_CASES = [
  ['ignored', 'bound', 'probe-bound', 'error'],
  ['off-by-one', 'bound', 'probe-bound', 'error'],
  ['cap', 'bound', 'probe-silent-cap', 'warning'],
  ['paging', 'paging', 'probe-paging', 'error'],
  ['filter', 'filter', 'probe-filter', 'error'],
  ['read-only', 'read-only', 'probe-read-only', 'error'],
  ['nothing', 'round-trip', 'probe-round-trip', 'error'],
  ['unicode', 'round-trip', 'probe-round-trip', 'error'],
  ['cut', 'round-trip', 'probe-round-trip', 'error'],
  ['overwrite', 'overwrite', 'probe-silent-noop', 'error'],
  ['drop', 'update', 'probe-update', 'error'],
  ['clobber', 'update', 'probe-update', 'error'],
  ['delete', 'delete', 'probe-delete', 'error'],
  ['delete-nothing', 'delete', 'probe-delete-nothing', 'warning'],
  ['idempotence', 'idempotence', 'probe-idempotence', 'error'],
  ['parallel', 'parallel-writes', 'probe-parallel-writes', 'error'],
];

/** For each fault of the library and the tables: the probe that must fail, its rule, the severity and the input. */
export const LIBRARY_CASES = [
  ['filter-drops', 'filter', 'probe-filter', 'warning', 'genre'],
  ['children', 'filter', 'probe-filter', 'error', 'book_id'],
  ['search-ignored', 'search', 'probe-search', 'error', 'query'],
  ['range-reversed', 'range', 'probe-range', 'error', 'since'],
  ['range-ignored', 'range', 'probe-range', 'error', 'max_price'],
  ['sort-reversed', 'sort', 'probe-sort', 'error', 'order'],
  ['sort-ignored', 'sort', 'probe-sort', 'error', 'sort'],
  ['offset-alone', 'paging', 'probe-paging', 'error', 'offset'],
  ['default', 'default', 'probe-default', 'warning', 'limit'],
  ['total', 'total', 'probe-total', 'error'],
  ['oldest', 'recency', 'probe-recency', 'warning', 'count'],
  ['piles-up', 'repeat', 'probe-repeat', 'error'],
  ['wrong-record', 'lookup', 'probe-lookup', 'error', 'book_id'],
  ['disagrees', 'lookup', 'probe-lookup', 'warning', 'book_id'],
  ['field-dropped', 'fields', 'probe-fields', 'warning', 'genre'],
  ['false-dropped', 'update', 'probe-update', 'warning', 'signed'],
  ['genre-reset', 'update', 'probe-update', 'warning', 'signed'],
  ['dry-run', 'update', 'probe-update', 'error', 'dry_run'],
  ['neighbour', 'update', 'probe-update', 'error'],
  ['archive', 'change', 'probe-change', 'warning'],
  ['delete-later', 'delete', 'probe-delete', 'warning'],
];
export const TABLE_CASES = [
  ['null', 'conditions', 'probe-conditions', 'warning', 'conditions'],
  ['second-dropped', 'statements', 'probe-statements', 'warning', 'sql'],
  ['writes', 'statement-writes', 'probe-statement-writes', 'error'],
];
