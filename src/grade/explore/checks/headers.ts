import { headerParams } from '../../../base/schema/header-params.js';
import { listOf } from '../../../base/text.js';
import { HEADER_MISMATCH, METHOD_NOT_FOUND } from '../../../mcp/protocol/error-codes.js';
import { HANDSHAKE_VERSIONS } from '../../../mcp/protocol/versions.js';
import { UNKNOWN_TOOL } from '../calls/caller.js';
import { rawRead } from './core/again.js';
import { type CheckContext, defineCheck, fail, type Outcome, pass } from './core/define.js';
import { callRequest, type HttpRequest, isServed, usualRequest, varying, withHeaders } from './core/http.js';

export const headersCheck = defineCheck({
  name: 'headers',
  order: 75,
  run: checkHeaders,
  rules: [
    {
      id: 'header-unchecked',
      severity: 'warning',
      summary:
        'Under 2026-07-28, a request was served although `Mcp-Method`, `Mcp-Name`, `Mcp-Param-*` or the version header was missing or differed from its body. A gateway that goes by the headers can then be misled.',
      fix: 'Compare each of these headers with the body, and answer a difference with HTTP 400 and the error -32020.',
    },
    {
      id: 'content-type-wrong',
      severity: 'error',
      summary: 'A reply over HTTP is typed as neither JSON nor an event stream, so the official client refuses it.',
      fix: 'Send Content-Type: application/json, or text/event-stream for a stream.',
    },
  ],
});
type Found = Outcome<'header-unchecked' | 'content-type-wrong'>;

const WITH_BATCHES = '2025-03-26';

/** By the header that is wrong in it, a request that would do no harm if it were served. */
async function mismatched({ connection, caller, reads }: CheckContext): Promise<Record<string, HttpRequest>> {
  const usual = usualRequest(connection);
  const unlisted = usualRequest(connection, 'tools/call', { name: UNKNOWN_TOOL, arguments: {} });
  const read = await rawRead(
    caller,
    reads.filter(({ tool }) => headerParams(tool.inputSchema).length > 0),
  );
  const call = read && callRequest(connection, read);
  const mirrored = Object.keys(call?.headers ?? {}).find((name) => name.startsWith('mcp-param-'));
  return {
    'Mcp-Method': withHeaders(usual, { 'mcp-method': null }),
    'Mcp-Name': withHeaders(unlisted, { 'mcp-name': 'mcp_assay_other_tool' }),
    'MCP-Protocol-Version': withHeaders(usual, { 'mcp-protocol-version': HANDSHAKE_VERSIONS[0] }),
    ...(call && mirrored && { 'Mcp-Param-*': withHeaders(call, { [mirrored]: 'other' }) }),
  };
}

async function checkHeaders(context: CheckContext): Promise<Found[]> {
  const { connection } = context;
  const { watch } = connection;
  if (connection.transport === 'sse') watch.note('harmless', 'speaks only HTTP+SSE, which MCP has deprecated', 'sse');
  const http = await varying(connection);
  if (!http) return [];
  const type = http.usual.headers.get('content-type') ?? 'none';
  if (http.usual.body !== '' && !/^application\/json\b/i.test(type))
    return [fail('content-type-wrong', 'The server does not type its replies as JSON.', `Content-Type: ${type}`)];

  if (!connection.stateless) {
    const accepted = await http.send(
      usualRequest(connection, 'notifications/cancelled', { requestId: 'mcp-assay-none' }),
    );
    if (accepted && isServed(accepted) && accepted.status !== 202)
      watch.note('harmless', 'does not answer a notification with HTTP 202', accepted.status);
    const stream = await http.send({
      method: 'GET',
      headers: { ...connection.sessionHeaders, accept: 'text/event-stream' },
    });
    // 409 says that our own stream is open already.
    if (stream && ![405, 409].includes(stream.status) && !(isServed(stream) && stream.body === ''))
      watch.note('harmless', 'answers GET with neither a stream nor HTTP 405', stream.status);
    const ping = usualRequest(connection);
    const batch =
      context.listing.protocolVersion === WITH_BATCHES && (await http.send({ ...ping, body: `[${ping.body}]` }));
    if (batch && !isServed(batch))
      watch.note('harmless', `refuses a batch, which ${WITH_BATCHES} allows`, batch.status);
    return [pass('Its replies have the right type.')];
  }

  const unknown = await http.send(usualRequest(connection, 'mcp-assay/no-such-method'));
  if (unknown && (unknown.status !== 404 || unknown.error.code !== METHOD_NOT_FOUND))
    watch.note('harmless', 'does not answer an unknown method with HTTP 404 and -32601', unknown.status);
  const capitals = await http.send(
    withHeaders(usualRequest(connection), { 'mcp-method': null, 'MCP-METHOD': 'server/discover' }),
  );
  if (capitals?.status === 400) watch.note('harmless', 'reads the name of a header in one case only', 'MCP-METHOD');
  const unchecked: string[] = [];
  for (const [header, request] of Object.entries(await mismatched(context))) {
    const answer = await http.send(request);
    if (isServed(answer)) unchecked.push(header);
    else if (answer && answer.error.code !== HEADER_MISMATCH)
      watch.note('harmless', `refuses a wrong ${header} with another code than -32020`, answer.error);
  }
  return unchecked.length > 0
    ? [
        fail(
          'header-unchecked',
          `The server does not compare ${listOf(unchecked, 4)} with the body.`,
          'a request with a wrong or missing one was served',
        ),
      ]
    : [pass('It compares its headers with the body.')];
}
