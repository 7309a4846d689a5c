import { expect, it } from 'vitest';
import { Catalog } from '../../../src/mcp/proxy/catalog.js';
import { cli } from '../../support/cli.js';
import { tool } from '../../support/fixtures.js';
import { listen } from '../../support/http.js';

const reply = (id, result, headers = {}) => Response.json({ jsonrpc: '2.0', id, result }, { headers });
const events = (body) => new Response(body, { headers: { 'content-type': 'text/event-stream' } });
const done = { content: [{ type: 'text', text: 'all done' }] };

/** Calls the one tool of a server that numbers its sessions. */
async function callThrough(onCall, { onGet = () => new Response(null, { status: 405 }), flags = [] } = {}) {
  const seen = [];
  let sessions = 0;
  const origin = await listen(async (request) => {
    if (request.method !== 'POST') return request.method === 'GET' ? onGet() : new Response(null);
    const message = { ...(await request.json()), session: request.headers.get('mcp-session-id') };
    seen.push(message);
    const greeting = { protocolVersion: '2025-11-25', capabilities: { tools: {} } };
    if (message.method === 'initialize') return reply(message.id, greeting, { 'mcp-session-id': `${++sessions}` });
    if (message.method === 'tools/list') return reply(message.id, { tools: [tool('get_notes')] });
    if (message.method === 'tools/call') return onCall(message);
    return new Response(null, { status: message.id === undefined ? 202 : 400 });
  });
  const run = await cli(['call', `${origin}/mcp`, 'get_notes', ...flags]);
  return { ...run, sent: (method) => seen.filter((message) => message.method === method) };
}

it('replaces a session that has expired', async () => {
  const { stdout, sent } = await callThrough(({ id, session }) =>
    session === '1' ? new Response(null, { status: 404 }) : reply(id, done),
  );
  expect(stdout).toContain('all done');
  expect(sent('initialize').map(({ session }) => session)).toEqual([null, null]);
  expect(sent('notifications/initialized').map(({ session }) => session)).toEqual(['1', '2']);
});

it('keeps its session when a 404 is about the tool', async () => {
  const error = { code: -32602, message: 'Unknown tool' };
  const { sent } = await callThrough(({ id }) => Response.json({ jsonrpc: '2.0', id, error }, { status: 404 }));
  expect(sent('tools/call')).toHaveLength(1);
});

it('cancels a call that timed out, and waits out a retry time that no timer can hold', async () => {
  let resumed = 0;
  const { sent } = await callThrough(() => events('id: 1\nretry: 99999999999\ndata:\n\n'), {
    onGet: () => new Response(`${++resumed}`, { status: 405 }),
    flags: ['--timeout', '3'],
  });
  expect(sent('notifications/cancelled')).toMatchObject([{ params: { requestId: sent('tools/call')[0].id } }]);
  expect(resumed).toBe(0);
});

it('has the proxy follow an empty cursor', async () => {
  const catalog = new Catalog();
  await catalog.cover('b', async ({ cursor }) => ({
    kind: 'result',
    result: cursor === '' ? { tools: [tool('b')] } : { tools: [tool('a')], nextCursor: '' },
  }));
  expect(catalog.tools.map(({ name }) => name)).toEqual(['a', 'b']);
});
