import type { JsonObject } from '../../../../base/json.js';
import { describeFault, officialFault } from '../../../../mcp/protocol/official-schemas.js';
import { asToolReply, readReply, resultOf, statusOf } from '../../../../mcp/protocol/reply.js';
import type { Reply } from '../../../../mcp/protocol/types.js';
import { isOutside, topicsOf } from '../../../infer/replies/error-words.js';
import type { CheckContext } from './define.js';

export interface Fetched {
  reply: Reply;
  /** `outside` is a cause around the server, such as a missing key or a question to the user. */
  state: 'ok' | 'malformed' | 'failed' | 'outside';
  /** What is wrong with a malformed one. */
  fault: string;
  /** The name of a credential of the server's that it holds. */
  leak?: string;
}

/** Reads a resource or gets a prompt. A failure is tried once more. */
export async function fetchOne(
  { caller, connection, listing }: CheckContext,
  method: string,
  params: JsonObject,
): Promise<Fetched> {
  const before = connection.requests.refused;
  const first = await caller.request(method, params);
  const reply = ['result', 'timeout'].includes(first.kind) ? first : await caller.request(method, params);
  const { status, text } = readReply(asToolReply(reply));
  const isAround = [401, 403, 429].includes(statusOf(reply) ?? 0) || isOutside(topicsOf(text)[0]);
  if (
    status === 'needs-client' ||
    connection.requests.refused !== before ||
    reply.kind === 'timeout' ||
    (status !== 'ok' && isAround)
  )
    return { reply, state: 'outside', fault: '' };
  if (reply.kind !== 'result') return { reply, state: 'failed', fault: '' };
  const fault = officialFault(method, resultOf(reply), listing.protocolVersion);
  const leak = connection.secrets.leaksIn(reply).find(({ given }) => given)?.label;
  return { reply, leak, state: fault ? 'malformed' : 'ok', fault: fault ? describeFault(fault) : '' };
}

/** The first, the last and some between, since entries of one kind stand together. */
export const sampleOf = <T>(all: T[], size: number): T[] =>
  all.length <= size
    ? all
    : Array.from({ length: size }, (_, at) => all[Math.round((at * (all.length - 1)) / (size - 1))] as T);
