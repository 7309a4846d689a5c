import { type Json, type JsonObject, objectOr, parseJson } from '../../base/json.js';
import { HEADER_MISMATCH } from '../protocol/error-codes.js';
import { readPages } from '../protocol/pager.js';
import type { Reply } from '../protocol/types.js';
import { statelessHeaders, statelessVersionOf } from '../protocol/versions.js';
import type { TransportFactory } from './transport.js';

export const isHeaderMismatch = ({ method, params }: JsonObject, body: string): boolean =>
  method === 'tools/call' &&
  statelessVersionOf(params) !== null &&
  objectOr(objectOr(parseJson(body)).error).code === HEADER_MISMATCH;

/** A transport of its own keeps the page from the client, which did not ask for it. */
async function listPage(create: TransportFactory, params: JsonObject, signal: AbortSignal): Promise<Reply> {
  const request = { jsonrpc: '2.0', id: `mcp-assay-${crypto.randomUUID()}`, method: 'tools/list', params };
  const answered = new AbortController();
  let page: JsonObject = {};
  const onText = (text: string): void => {
    const { id, result } = objectOr(parseJson(text));
    if (id !== request.id) return;
    page = objectOr(result);
    answered.abort();
  };
  await create({ onText, onEnd: () => {} }).send(request, {
    headers: statelessHeaders(request.method, params),
    signal: AbortSignal.any([signal, answered.signal]),
  });
  return { kind: 'result', result: page };
}

/** The headers for a call by the schema that its tool has now. `null` if the tool is not listed. */
export async function refreshedHeaders(
  create: TransportFactory,
  call: JsonObject,
  signal: AbortSignal,
): Promise<Record<string, string> | null> {
  const _meta = { ...objectOr(call._meta), progressToken: undefined };
  const isCalled = (listed: Json): boolean => objectOr(listed).name === call.name;
  const { tools } = await readPages(
    (params) => listPage(create, { _meta, ...params }, signal),
    (page) => page.some(isCalled),
  );
  const tool = tools.find(isCalled);
  return tool ? statelessHeaders('tools/call', call, objectOr(objectOr(tool).inputSchema)) : null;
}
