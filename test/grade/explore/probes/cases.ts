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
