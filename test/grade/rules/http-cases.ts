import { randomUUID } from 'node:crypto';
import { respond } from '../../../src/mcp/protocol/responder.js';
import { tool } from '../../support/fixtures.js';
import { listen, refusalOf, sdkHandler } from '../../support/http.js';

const FARM = {
  serverInfo: { name: 'farm', version: '1' },
  instructions: null,
  tools: [tool('list_hives')],
  call: async (name) =>
    name === 'list_hives'
      ? { result: { content: [{ type: 'text', text: 'h1, h2' }] } }
      : { error: { code: -32602, message: `Unknown tool ${name}` } },
};
const status = (code, headers) => new Response(null, { status: code, headers });

/** A sound server with sessions, less the one thing that `spec` changes. With `auth` it is its own issuer. */
export async function httpTarget({ refuse, stale = 404, isSingle, type = 'application/json', auth, stateless }) {
  const sessions = new Set();
  const serveSession = async (request) => {
    let id = request.headers.get('mcp-session-id');
    if (request.method === 'DELETE') return status(sessions.delete(id) ? 204 : stale);
    if (request.method === 'GET') return status(405);
    const message = await request.json();
    if (message.method === 'initialize') {
      if (isSingle && sessions.size > 0) return status(500);
      id = randomUUID();
      sessions.add(id);
    } else if (!sessions.has(id)) return status(id ? stale : 400);
    const reply = await respond(FARM, message);
    return reply
      ? new Response(JSON.stringify(reply), { headers: { 'content-type': type, 'mcp-session-id': id } })
      : status(202);
  };
  const origin = await listen(async (request) => {
    const documents = auth && {
      '/meta': { resource: `${origin}/mcp`, authorization_servers: [origin], ...auth.resource?.(origin) },
      '/.well-known/oauth-authorization-server': {
        issuer: origin,
        code_challenge_methods_supported: ['S256'],
        client_id_metadata_document_supported: true,
        ...auth.issuer,
      },
    };
    const { pathname } = new URL(request.url);
    if (pathname !== '/mcp') return documents?.[pathname] ? Response.json(documents[pathname]) : status(404);
    const token = request.headers.get('authorization');
    const isGuarded = auth && (!auth.isLazy || (await request.clone().text()).includes('tools/call'));
    if (isGuarded && !(auth.takesAny ? token : token === 'Bearer real-0123456789'))
      return status(401, { 'www-authenticate': `Bearer resource_metadata="${origin}${auth.pointer ?? '/meta'}"` });
    if (stateless === 'lax') return Response.json(await respond(FARM, await request.json()));
    return stateless ? sdkHandler()(request) : serveSession(request);
  }, refuse ?? refusalOf);
  return { kind: 'url', url: `${origin}/mcp`, headers: auth && { authorization: 'Bearer real-0123456789' } };
}

const exceptOrigin = ({ origin, ...headers }) => refusalOf(headers);

/** Cases in the form of `SERVER_CASES`, for the rules that need HTTP. */
export const HTTP_CASES = {
  'origin-unchecked': {
    faulty: [
      [{ refuse: exceptOrigin }, { severity: 'error', message: /neither Origin nor Host/ }],
      [
        { refuse: (headers) => (headers.origin?.startsWith('http://127.0.0.1') ? null : refusalOf(headers)) },
        { evidence: /127.0.0.1.mcp-assay/ },
      ],
      [{ refuse: exceptOrigin, auth: {} }, { severity: 'warning' }],
      [
        {
          refuse: (headers) =>
            headers.host.includes('example')
              ? 403
              : headers['content-type'] === 'text/plain'
                ? 415
                : exceptOrigin(headers),
        },
        { severity: 'note' },
      ],
    ],
    correct: [{}, { stateless: true }],
  },
  'version-unchecked': {
    faulty: [[{ refuse: ({ origin }) => refusalOf({ origin }) }, { severity: 'warning' }]],
    correct: [{}],
  },
  'header-unchecked': {
    faulty: [[{ stateless: 'lax' }, { message: /Mcp-Method, Mcp-Name/ }]],
    correct: [{ stateless: true }],
  },
  'content-type-wrong': {
    faulty: [[{ type: 'text/plain' }, { severity: 'error' }]],
    correct: [{ type: 'application/json; charset=utf-8' }],
  },
  'second-client-fails': { faulty: [[{ isSingle: true }, { evidence: /HTTP 500/ }]], correct: [{}] },
  'session-not-renewable': { faulty: [[{ stale: 400 }, { evidence: /400/ }]], correct: [{}] },
  'sign-in-broken': {
    faulty: [
      [{ auth: { pointer: '/gone', isLazy: true } }, { message: /not there/ }],
      [{ auth: { pointer: '/gone' } }, { severity: 'error', message: /not there/ }],
      [
        { auth: { resource: (origin) => ({ resource: `${origin}/other` }) } },
        { severity: 'error', message: /another URL/ },
      ],
      [{ auth: { resource: () => ({ authorization_servers: [] }) } }, { message: /no issuer/ }],
      [{ auth: { issuer: { code_challenge_methods_supported: ['plain'] } } }, { message: /PKCE/ }],
      [{ auth: { issuer: { issuer: 'https://other.example' } } }, { message: /another issuer/ }],
    ],
    correct: [{ auth: {} }],
  },
  'token-unchecked': {
    faulty: [[{ auth: { takesAny: true } }, { severity: 'error' }]],
    correct: [{ auth: {} }, { auth: { isLazy: true } }],
  },
};
