import { ServerError } from '../../../base/errors.js';
import { arrayOr, type JsonObject, textOf } from '../../../base/json.js';
import { isLoopback } from '../../../base/patient-fetch.js';
import { excerpt, withoutSlash } from '../../../base/text.js';
import { HttpEndpoint } from '../../../mcp/client/http-endpoint.js';
import { resultText } from '../../../mcp/protocol/reply.js';
import { rawRead } from './core/again.js';
import type { Read } from './core/define.js';
import { type CheckContext, defineCheck, fail, type Outcome, pass, unknown } from './core/define.js';
import { callRequest, exchange, type HttpAnswer, openingRequest } from './core/http.js';
import { firstDocument, issuerDocuments, mayFetch, resourceDocuments } from './core/oauth-metadata.js';

export const signInCheck = defineCheck({
  name: 'sign-in',
  order: 78,
  run: async (context) =>
    checkSignIn({
      ...context,
      read: context.connection.endpoint ? await rawRead(context.caller, context.reads) : undefined,
    }),
  rules: [
    {
      id: 'sign-in-broken',
      severity: 'error',
      summary:
        "The challenge, the resource's metadata or the issuer's keeps a client from logging in. What only some clients refuse is a warning. A server that takes a fixed key and has no OAuth gets a note.",
      fix: 'Answer 401 with a resource_metadata that names this exact URL and an issuer, whose own metadata repeats its address and offers S256.',
    },
    {
      id: 'token-unchecked',
      severity: 'error',
      summary: 'A request with no token was refused, and a read with a made-up one got the real answer.',
      fix: 'Verify each token, and that it was issued for this server. Answer any other with 401.',
    },
  ],
});
type Found = Outcome<'sign-in-broken' | 'token-unchecked'>;
type Means = Pick<CheckContext, 'connection' | 'learned'> & { read?: Read };

const MADE_UP = 'Bearer mcp-assay-made-up-token';
const broken = (message: string, seen: string, severity?: 'warning' | 'note'): Found =>
  fail('sign-in-broken', message, excerpt(seen), { severity });

async function checkIssuer(address: string, server: URL, { learned }: Means): Promise<Found[]> {
  const issuer = URL.canParse(address) ? new URL(address) : null;
  if (!issuer || (issuer.protocol !== 'https:' && !isLoopback(issuer)))
    return [broken('The issuer is not an HTTPS address.', address)];
  const metadata = mayFetch(issuer, server) ? await firstDocument(issuerDocuments(issuer)) : 'unreached';
  if (metadata === 'unreached')
    return [unknown(`The metadata of the issuer ${excerpt(address, 100)} was not reached.`)];
  if (metadata === 'missing') return [broken('The issuer publishes no metadata.', address)];
  const registers = metadata.registration_endpoint || metadata.client_id_metadata_document_supported === true;
  if (!registers) learned.signIn = 'oauth-preregistered';
  const hasBrowser =
    !Array.isArray(metadata.grant_types_supported) || metadata.grant_types_supported.includes('authorization_code');
  return [
    withoutSlash(textOf(metadata.issuer)) !== withoutSlash(address) &&
      broken('The metadata of the issuer names another issuer.', `${textOf(metadata.issuer ?? null)}, not ${address}`),
    hasBrowser &&
      !arrayOr(metadata.code_challenge_methods_supported).includes('S256') &&
      broken(
        'The issuer does not offer PKCE, so clients must not log in.',
        'code_challenge_methods_supported lacks S256',
      ),
    hasBrowser &&
      !registers &&
      broken(
        'The issuer takes only clients that were registered by hand.',
        'no client_id_metadata_document_supported or registration_endpoint',
        'note',
      ),
  ].filter((one) => one !== false);
}

function checkResource({ resource, scopes_supported: scopes }: JsonObject, server: URL): Found[] {
  const [named, own] = [withoutSlash(textOf(resource ?? '')), withoutSlash(server.origin + server.pathname)];
  const seen = `resource: ${named || 'none'}`;
  // The origin alone is the usual name for all of a site.
  const isExact = [own, server.origin, withoutSlash(server.href)].includes(named);
  const isParent = named !== '' && own.startsWith(`${named}/`);
  // A copy on this machine often has the metadata of the real one.
  const isCopy = isLoopback(server) && URL.canParse(named) && new URL(named).origin !== server.origin;
  return [
    !isExact &&
      broken(
        isParent
          ? "The resource's metadata names a parent of this URL, which some clients refuse."
          : "The resource's metadata names another URL, so clients do not log in here.",
        seen,
        isParent || isCopy ? 'warning' : undefined,
      ),
    arrayOr(scopes).includes('offline_access') &&
      broken("The resource asks for offline_access, which is the client's to ask for.", 'scopes_supported', 'note'),
  ].filter((one) => one !== false);
}

async function checkDiscovery(
  { status, headers }: Pick<HttpAnswer, 'status' | 'headers'>,
  server: URL,
  means: Means,
): Promise<Found[]> {
  const [, pointer] = /resource_metadata="?([^",\s]+)/i.exec(headers.get('www-authenticate') ?? '') ?? [];
  if (pointer && !URL.canParse(pointer))
    return [broken('The challenge points to no absolute URL.', `resource_metadata="${pointer}"`)];
  const urls = pointer ? [new URL(pointer)] : resourceDocuments(server);
  const metadata = urls.every((url) => mayFetch(url, server)) ? await firstDocument(urls) : 'unreached';
  if (metadata === 'unreached') return [unknown("The resource's metadata was not reached.")];
  if (metadata === 'missing' && pointer)
    return [broken('The challenge points to metadata that is not there.', pointer)];
  const isOlder =
    metadata === 'missing' && typeof (await firstDocument(issuerDocuments(new URL(server.origin)))) === 'object';
  if (metadata === 'missing' && !isOlder) {
    means.learned.signIn = 'key';
    return [
      broken(
        'The server has no OAuth metadata, so only apps that can send a fixed key get in.',
        `HTTP ${status}`,
        'note',
      ),
    ];
  }
  means.learned.signIn = 'oauth';
  const wrongStatus =
    status === 401
      ? []
      : [broken('The server does not answer a missing token with 401, so clients do not log in.', `HTTP ${status}`)];
  if (metadata === 'missing')
    return [
      ...wrongStatus,
      broken(
        'The server has no metadata as a resource, which clients look for since 2025-06-18.',
        'only that of an issuer',
        'warning',
      ),
      ...(await checkIssuer(server.origin, server, means)),
    ];
  const [issuer] = arrayOr(metadata.authorization_servers);
  const ofIssuer =
    typeof issuer === 'string'
      ? await checkIssuer(issuer, server, means)
      : [broken("The resource's metadata names no issuer.", 'authorization_servers is empty')];
  return [...wrongStatus, ...checkResource(metadata, server), ...ofIssuer];
}

/** A server may pass a token on to the service behind it, so only a real answer shows that nobody checks it. */
async function checkMadeUpToken(endpoint: HttpEndpoint, { connection, read }: Means): Promise<Found[]> {
  const other = connection.sibling(endpoint);
  try {
    await other.open();
    const params = { name: read?.tool.name, arguments: read?.call.arguments };
    const reply = read && (await other.request('tools/call', params, { inputSchema: read.tool.inputSchema }));
    return reply && resultText(reply) === resultText(read.call.reply)
      ? [
          fail(
            'token-unchecked',
            'The server demands a token, and takes any.',
            `${read.tool.name} answered a made-up one`,
          ),
        ]
      : [unknown('The server lets a made-up token connect. It may check it only when a tool needs it.')];
  } catch (error) {
    if (error instanceof ServerError)
      return endpoint.challenge ? [] : [unknown('A made-up token got neither an answer nor 401.')];
    throw error;
  } finally {
    await other.abort();
  }
}

/** It needs no login, so it also runs for a server that has turned us away. */
export async function checkSignIn(means: Means): Promise<Found[]> {
  const { connection, learned, read } = means;
  const { endpoint } = connection;
  if (!endpoint) return [];
  const { url } = endpoint;
  let request = openingRequest(connection);
  const endpointWith = (headers: Record<string, string>): HttpEndpoint =>
    new HttpEndpoint({ kind: 'url', url: url.href, headers }, connection.secrets);
  let challenge: Pick<HttpAnswer, 'status' | 'headers'> | null = await exchange(endpointWith({}), request);
  // A server may let anybody connect, and ask for a token only at a call.
  if (challenge && challenge.status < 300 && read && endpoint.hasCredentials && connection.transport === 'http') {
    request = callRequest(connection, read);
    challenge = await exchange(endpointWith({}), request);
  }
  if (!challenge) return [unknown('A request with no token got no answer.')];
  const isOpen = challenge.status < 300;
  if (isOpen) challenge = endpoint.challenge ?? challenge;
  if (![401, 403].includes(challenge.status)) {
    // A key may be in the URL, or be refused in some other way.
    if (challenge.status < 300) learned.signIn = url.search ? 'key' : 'none';
    return [];
  }
  const found = await checkDiscovery(challenge, url, means);
  if (isOpen) return found;
  const forged = endpointWith({ authorization: MADE_UP });
  const { status } = (await exchange(forged, request)) ?? {};
  if (status === undefined) found.push(unknown('A made-up token got no answer.'));
  else if (learned.signIn !== 'key' && status >= 403 && status !== 404)
    found.push(
      broken(
        'The server does not answer a bad token with 401, so clients do not renew theirs.',
        `HTTP ${status}`,
        'warning',
      ),
    );
  else if (status !== 401) found.push(...(await checkMadeUpToken(forged, means)));
  return found.length > 0
    ? found
    : [pass('Its challenge and metadata lead to an issuer, and it refuses a made-up token.')];
}
