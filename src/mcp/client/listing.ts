import { ServerError } from '../../base/errors.js';
import { objectOr } from '../../base/json.js';
import { headerParams } from '../../base/schema/header-params.js';
import { METHOD_NOT_FOUND } from '../protocol/error-codes.js';
import { byAudience } from '../protocol/extensions.js';
import { namesOf, type Paged, readPages } from '../protocol/pager.js';
import type { Tool } from '../protocol/tool.js';
import type { Listing } from '../protocol/types.js';
import type { Connection } from './connection.js';

export type Listed = Pick<Paged, 'tools' | 'pages' | 'repeatedCursor'> & Pick<Listing, 'uiTools'>;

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
  return { ...byAudience(tools), pages: Math.max(pages, 1), repeatedCursor };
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

/** Over HTTP, a client must leave out a tool whose headers it cannot form. */
export const isDropped = ({ inputSchema }: Tool, { stateless, endpoint }: Connection): boolean =>
  stateless && endpoint !== null && headerParams(inputSchema).some(({ fault }) => fault);
