import { arrayOr, type JsonObject, objectOr, textOf } from '../../../../base/json.js';
import { describeFault, officialFault } from '../../../../mcp/protocol/official-schemas.js';
import { asToolReply, readReply, resultOf, statusOf } from '../../../../mcp/protocol/reply.js';
import { toolOf } from '../../../../mcp/protocol/tool.js';
import type { Reply } from '../../../../mcp/protocol/types.js';
import { isMadeUp } from '../../../evidence/trust.js';
import { isOutside, topicsOf } from '../../../infer/replies/error-words.js';
import type { CheckContext } from './define.js';

/** Where the least certain of some values came from. */
export type Source = 'completed' | 'learned' | 'guessed';

export interface Variable {
  name: string;
  description?: string;
}

/** Values for the variables of a template or a prompt: what the server completes, or else what its tools have taught. */
export async function valuesFor(
  { caller, listing, knowledge }: CheckContext,
  owner: { name: string; ref: JsonObject },
  variables: Variable[],
): Promise<{ values: Record<string, string>; source: Source }> {
  const properties = Object.fromEntries(
    variables.map(({ name, description }) => [name, { type: 'string', description }]),
  );
  const inputSchema = { type: 'object', properties, required: Object.keys(properties) };
  // Loaded late, since lint reads the checks for their rules alone.
  const { draftRead } = await import('../../arguments/read-draft.js');
  const draft = draftRead(toolOf({ name: `get_${owner.name}`, inputSchema }), knowledge);
  const values: Record<string, string> = {};
  let source: Source = 'completed';
  for (const { name } of variables) {
    const question = { ref: owner.ref, argument: { name, value: '' }, context: { arguments: { ...values } } };
    const result = objectOr(listing.capabilities).completions
      ? await caller.ask('completion/complete', question)
      : null;
    const [offered] = arrayOr(objectOr(result?.completion).values);
    values[name] = textOf(offered ?? draft.arguments[name] ?? 'example');
    const isLearned: boolean =
      source !== 'guessed' && draft.inputs.some((input) => input.path === name && !isMadeUp(input));
    if (offered === undefined) source = isLearned ? 'learned' : 'guessed';
  }
  return { values, source };
}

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
