import { arrayOr, objectOr } from '../../../base/json.js';
import { INVALID_PARAMS, UNSUPPORTED_VERSION } from '../../../mcp/protocol/error-codes.js';
import { errorOf } from '../../../mcp/protocol/reply.js';
import { CAPABILITIES_KEY, statelessHeaders, statelessParams, VERSION_KEY } from '../../../mcp/protocol/versions.js';
import { isBroken } from '../calls/caller.js';
import { type CheckContext, defineCheck, fail, type Outcome, pass, shown, unknown } from './core/define.js';
import { isServed, usualRequest, varying, withHeaders } from './core/http.js';

export const versionsCheck = defineCheck({
  name: 'versions',
  order: 70,
  run: (context) => (context.connection.stateless ? checkMeta(context) : checkHeader(context)),
  rules: [
    {
      id: 'version-unchecked',
      severity: 'warning',
      summary:
        'A request in a revision that does not exist was served, or was refused without the revisions that the server has. A newer client then cannot fall back.',
      fix: 'Answer an unknown revision with HTTP 400. From 2026-07-28, add the error -32022 with data.supported.',
    },
  ],
});
type Found = Outcome<'version-unchecked'>;

/** A later one, since a server may take any earlier date for the era of the handshake. */
const UNKNOWN = '2099-01-01';
const FIRST_WITH_HEADER = '2025-06-18';
const PATIENCE_SECONDS = 5;

async function checkHeader({ connection, listing }: CheckContext): Promise<Found[]> {
  const http = (listing.protocolVersion ?? '') >= FIRST_WITH_HEADER && (await varying(connection));
  const answer = http && (await http.send(withHeaders(usualRequest(connection), { 'mcp-protocol-version': UNKNOWN })));
  if (!answer) return [];
  return isServed(answer)
    ? [
        fail(
          'version-unchecked',
          'The server serves a request whose MCP-Protocol-Version it does not know.',
          `${UNKNOWN} got HTTP ${answer.status}`,
        ),
      ]
    : [pass('It refuses an unknown revision.')];
}

async function checkMeta({ connection, caller }: CheckContext): Promise<Found[]> {
  const method = 'server/discover';
  const ask = async (changes: Record<string, string | undefined>) => {
    const params = { _meta: { ...objectOr(statelessParams({})._meta), ...changes } };
    const reply = await connection.send(method, params, PATIENCE_SECONDS, statelessHeaders(method, params));
    if (isBroken(reply)) caller.markStale();
    return reply;
  };
  const bare = await ask({ [CAPABILITIES_KEY]: undefined });
  if (errorOf(bare).code !== INVALID_PARAMS)
    connection.watch.note(
      'harmless',
      'does not answer -32602 to a request whose _meta lacks the capabilities',
      errorOf(bare).code ?? bare.kind,
    );
  await caller.revive();
  const reply = await ask({ [VERSION_KEY]: UNKNOWN });
  const { code, data } = errorOf(reply);
  if (code === UNSUPPORTED_VERSION && arrayOr(objectOr(data).supported).length > 0)
    return [pass('It refuses an unknown revision.')];
  // A process may look only at the first request, and no client changes its revision after that.
  if (!connection.endpoint && reply.kind === 'result')
    return [unknown('It serves an unknown revision once a known one has opened the connection.')];
  return reply.kind === 'result'
    ? [
        fail(
          'version-unchecked',
          'The server serves a request in a revision that it does not know.',
          `${UNKNOWN} got a result`,
        ),
      ]
    : [
        fail(
          'version-unchecked',
          'The server refuses an unknown revision without naming its own.',
          shown(connection, reply),
        ),
      ];
}
