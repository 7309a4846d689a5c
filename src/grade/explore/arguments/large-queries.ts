import type { Json } from '../../../base/json.js';
import { unique } from '../../../base/lists.js';
import type { Tool } from '../../../mcp/protocol/tool.js';
import { inputsFor } from '../../infer/model/inputs.js';
import type { Knowledge } from '../values/knowledge.js';
import { FEW_ROWS, selectFrom, tableOf, tablesIn } from '../values/sql.js';
import type { Draft } from './draft.js';
import { type Variation, vary } from './variations.js';

/** Several times what any app takes, and still little for a database. */
const CHARACTERS = 300_000;
const MAX_ROWS = 2000;
const MAX_TABLES = 3;

/** A query that worked, asking for more rows than an agent could read. It shows whether the server has a cap of its own. */
export function largeQueries(
  tool: Tool,
  { draft, characters }: { draft: Draft; characters: number },
  { facts }: Knowledge,
): Variation[] {
  const [input] = inputsFor(tool, 'statement');
  const sent = input && draft.chosen.get(input.slot.path);
  if (!input || sent?.origin !== 'written') return [];
  const rows = Math.min(Math.ceil((CHARACTERS * FEW_ROWS) / characters), MAX_ROWS);
  const table = tableOf(sent.value);
  const tables = table ? unique([table, ...tablesIn(facts).flatMap(({ spellings }) => spellings.slice(-1))]) : [];
  const queries: Json[] = Array.isArray(sent.value)
    ? [[{ $match: {} }, { $limit: rows }]]
    : tables.slice(0, MAX_TABLES).map((one) => selectFrom(one, rows));
  return queries
    .map(
      (query): Variation => ({
        purpose: 'edge',
        varied: input.slot.path,
        draft: vary(tool, draft, input, query, 'written'),
      }),
    )
    .filter((one) => one.draft.valid && rows > FEW_ROWS);
}
