// The SQL that we write.
import { stringOr } from '../../../base/json.js';
import { slotOf } from '../../../base/schema/sample.js';
import { toolOf } from '../../../mcp/protocol/tool.js';
import { inputModelOf } from '../../infer/model/inputs.js';
import type { Fact } from '../../infer/replies/facts.js';
import type { FactStore } from './fact-store.js';
import { matchesFor } from './matching.js';

export const FEW_ROWS = 5;
export const NO_SUCH_TABLE = 'mcp_assay_no_such_table';

/** The standard's catalogue, SQLite's, and a query that needs no table. */
export const CATALOGUES: string[] = [
  "SELECT table_schema, table_name FROM information_schema.tables WHERE table_type = 'BASE TABLE' " +
    "AND table_schema NOT IN ('pg_catalog', 'information_schema', 'mysql', 'performance_schema', 'sys') LIMIT 20",
  "SELECT name AS table_name FROM sqlite_master WHERE type = 'table' LIMIT 20",
  'SELECT 1 AS one LIMIT 1',
];

const ANY_TOOL = toolOf({ name: 'query' });
const TABLE = inputModelOf(ANY_TOOL, slotOf({}, { type: 'string' }, 'table_name', 'table_name'));
/** A name comes from the server, so it is used only if no dialect could read more than a name in it. */
const PLAIN_NAME = /^[A-Za-z_]\w{0,62}$/;

/** The tables that replies have named, the user's largest first, each in the ways that dialects may need it written. */
export function tablesIn(facts: FactStore): { spellings: string[]; fact: Fact }[] {
  return matchesFor(TABLE, ANY_TOOL, facts).flatMap(({ value, fact, related }) => {
    const schema = stringOr(fact.fields.table_schema ?? fact.context.schema, '');
    const parts = [...(['', 'public', 'main'].includes(schema) ? [] : [schema]), ...String(value).split('.')].slice(-2);
    if (!related || !parts.every((part) => PLAIN_NAME.test(part))) return [];
    const plain = parts.join('.');
    return { fact, spellings: plain === plain.toLowerCase() ? [plain] : [plain, `"${parts.join('"."')}"`] };
  });
}

export const selectFrom = (table: string, rows: number): string => `SELECT * FROM ${table} LIMIT ${rows}`;

/** The table of a query that `selectFrom` wrote. */
export const tableOf = (query: unknown): string | undefined =>
  /^SELECT \* FROM (\S+) LIMIT \d+$/.exec(String(query))?.[1];
