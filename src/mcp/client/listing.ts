import { ServerError } from '../../base/errors.js';
import { objectOr } from '../../base/json.js';
import { METHOD_NOT_FOUND } from '../protocol/error-codes.js';
import { namesOf, type Paged, readPages } from '../protocol/pager.js';
import type { Connection } from './connection.js';

export type Listed = Pick<Paged, 'tools' | 'pages' | 'repeatedCursor'>;

/** Every page of the server's tools. Throws a `ServerError` if they cannot be had. */
export async function listTools(connection: Connection): Promise<Listed> {
  const { tools, pages, repeatedCursor, failure, excess } = await readPages((params) =>
    connection.request('tools/list', params),
  );
  const hasNoTools = pages === 0 && failure?.kind === 'error' && objectOr(failure.error).code === METHOD_NOT_FOUND;
  if (failure && !hasNoTools) throw connection.failure('list', failure);
  if (excess)
    throw new ServerError(
      `The tool list has ${connection.secrets.mask(excess)}, which is past our limit.`,
      'Check that the last page has no nextCursor, and that no definition is generated without bound.',
    );
  return { tools, pages: Math.max(pages, 1), repeatedCursor };
}

/** By the number of tools: enough listings that a random order passes for a fixed one less than once in 500 runs. */
const RELISTINGS = [0, 0, 9, 4, 2, 2];

/** The names in further listings, to show whether their order holds. */
export async function relist(connection: Connection, first: Listed): Promise<string[][]> {
  const orders: string[][] = [];
  const times = first.repeatedCursor === null ? (RELISTINGS[first.tools.length] ?? 1) : 0;
  try {
    while (orders.length < times) orders.push(namesOf((await listTools(connection)).tools));
  } catch (error) {
    // The first listing stands. Only its order goes unchecked.
    if (!(error instanceof ServerError)) throw error;
    await connection.restart();
  }
  return orders;
}
