import type { Json } from '../../../../base/json.js';
import { accepts } from '../../../../base/schema/sample.js';
import { languageOf } from '../../../../mcp/effects/reading-calls.js';
import type { Candidate } from '../knowledge.js';
import { CATALOGUES, FEW_ROWS, selectFrom, tablesIn } from '../sql.js';
import type { ValueSource } from './source.js';

const MAX_TABLES = 3;

/** A query of the server's own tables, or else one that finds out what they are. Each only reads, and has a limit. */
export const fromStatements: ValueSource = ({ tool, input: { slot }, knowledge }) => {
  const written = (value: Json, isStep = false): Candidate => ({ value, origin: 'written', isStep });
  const candidates = (): Candidate[] => {
    switch (languageOf(tool, slot)) {
      case 'pipeline':
        return [written([{ $match: {} }, { $limit: FEW_ROWS }])];
      case 'cypher':
        return [written(`MATCH (n) RETURN n LIMIT ${FEW_ROWS}`)];
      case 'sql': {
        if (knowledge.isMetered) return CATALOGUES.slice(-1).map((query) => written(query));
        const queries = tablesIn(knowledge.facts)
          .slice(0, MAX_TABLES)
          .flatMap(({ spellings, fact }) =>
            spellings.map((table) => ({
              ...written(selectFrom(table, FEW_ROWS)),
              from: fact.from,
              context: fact.context,
            })),
          );
        return [...queries, ...CATALOGUES.map((query) => ({ ...written(query, true), longShot: true }))];
      }
      default:
        return [];
    }
  };
  return candidates().filter(({ value = null }) => accepts(slot, value));
};
