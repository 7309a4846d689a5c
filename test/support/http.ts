import { createHash, randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { createMcpHandler, fromJsonSchema, McpServer } from '@modelcontextprotocol/server';
import { onTestFinished } from 'vitest';

/** The status with which a sound server refuses these headers, if it does. */
export const refusalOf = (headers) =>
  headers.origin ? 403 : !headers['mcp-method'] && headers['mcp-protocol-version'] > '2090' ? 400 : null;

/** Serves a fetch-style handler on loopback until the test ends. Resolves to its origin. */
export async function listen(handle, refuse = refusalOf) {
  const server = createServer(async (incoming, outgoing) => {
    const { method, headers, url } = incoming;
    if (refuse(headers)) return outgoing.writeHead(refuse(headers)).end();
    const body = method === 'POST' ? Buffer.concat(await incoming.toArray()) : undefined;
    const response = await handle(new Request(`http://${headers.host}${url}`, { method, headers, body }));
    outgoing.writeHead(response.status, Object.fromEntries(response.headers));
    for await (const chunk of response.body ?? []) outgoing.write(chunk);
    outgoing.end();
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => {
    server.close();
    server.closeAllConnections();
  });
  return `http://127.0.0.1:${server.address().port}`;
}

/** A server on the official SDK, which checks the headers that 2026-07-28 asks for. */
export function sdkServer(reply = () => 'sunny') {
  const server = new McpServer({ name: 'weather', version: '2.0.0' });
  const region = { type: 'string', enum: ['Zürich', 'Oslo'], description: 'Where.', 'x-mcp-header': 'Region' };
  server.registerTool(
    'get_weather',
    {
      description: 'Returns the sky over a region.',
      inputSchema: fromJsonSchema({ type: 'object', properties: { region }, required: ['region'] }),
      annotations: { readOnlyHint: true },
    },
    () => ({ content: [{ type: 'text', text: reply() }] }),
  );
  return server;
}

export function sdkHandler(reply) {
  const handler = createMcpHandler(() => sdkServer(reply));
  return (request) => handler.fetch(request);
}

/**
 * An MCP server behind an OAuth issuer. Each token is good for `uses` requests. Its one tool returns the token.
 * `metadata`, `redirect` and `resource` add to what OAuth sends, and `intercept` may answer a signed-in request.
 */
export async function guardedServer({ uses = Infinity, deny = false, metadata, redirect, resource, intercept } = {}) {
  const [tokens, challenges, grants, scopes] = [new Map(), new Map(), [], []];
  const issuer = await listen(async (request) => {
    const { pathname, searchParams } = new URL(request.url);
    if (pathname === '/.well-known/oauth-authorization-server') {
      return Response.json({
        issuer,
        authorization_endpoint: `${issuer}/authorize`,
        token_endpoint: `${issuer}/token`,
        registration_endpoint: `${issuer}/register`,
        response_types_supported: ['code'],
        code_challenge_methods_supported: ['S256'],
        ...metadata,
      });
    }
    if (pathname === '/register')
      return Response.json({ ...(await request.json()), client_id: 'registered' }, { status: 201 });
    if (pathname === '/authorize') {
      const code = randomUUID();
      scopes.push(searchParams.get('scope'));
      challenges.set(code, searchParams.get('code_challenge'));
      const answer = new URLSearchParams({
        ...(deny ? { error: 'access_denied' } : { code }),
        state: searchParams.get('state'),
        ...redirect,
      });
      return Response.redirect(`${searchParams.get('redirect_uri')}?${answer}`);
    }
    if (pathname !== '/token') return new Response(null, { status: 404 });
    const form = new URLSearchParams(await request.text());
    const grant = form.get('grant_type');
    const valid = {
      client_credentials: request.headers.get('authorization') === `Basic ${btoa('robot:robot-secret-1234')}`,
      authorization_code:
        challenges.get(form.get('code')) ===
        createHash('sha256')
          .update(form.get('code_verifier') ?? '')
          .digest('base64url'),
      refresh_token: form.get('refresh_token') === 'refresh-0123456789',
    }[grant];
    if (!valid) return Response.json({ error: 'invalid_client' }, { status: 401 });
    grants.push(grant);
    const access_token = `token-${randomUUID()}`;
    tokens.set(access_token, uses);
    return Response.json({ access_token, token_type: 'Bearer', refresh_token: 'refresh-0123456789' });
  });

  const mcp = sdkHandler(() => [...tokens.keys()].at(-1));
  const origin = await listen(async (request) => {
    if (request.url.endsWith('/resource'))
      return Response.json({ resource: `${origin}/mcp`, authorization_servers: [issuer], ...resource });
    const token = request.headers.get('authorization')?.replace('Bearer ', '');
    if (!(tokens.get(token) > 0))
      return new Response(null, {
        status: 401,
        headers: { 'www-authenticate': `Bearer resource_metadata="${origin}/resource"` },
      });
    tokens.set(token, tokens.get(token) - 1);
    return (await intercept?.(request)) ?? mcp(request);
  });
  return { url: `${origin}/mcp`, issuer, grants, scopes };
}
