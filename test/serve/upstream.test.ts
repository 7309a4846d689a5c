import { once } from 'node:events';
import { expect, it, vi } from 'vitest';
import { sendJson } from '../../src/base/loopback.js';
import { sampleTarget } from '../../src/index.js';
import { cli } from '../support/cli.js';
import { object, string, tool } from '../support/fixtures.js';
import { notification, overStreams, request, statelessRequest } from '../support/proxy.js';
import { event, openStream, rawServer, sendResult } from '../support/raw-http.js';

const done = { resultType: 'complete', content: [{ type: 'text', text: 'all done' }] };
const call = statelessRequest(1, 'tools/call', { name: 'get_notes', arguments: { region: 'Oslo' } });

/** Demands the header `Region`. Its listings name the headers in `listed`, one after the other. */
function demandingServer(listed) {
  const list = ({ id, params }, response) => {
    if (!params.cursor) return sendResult(response, id, { resultType: 'complete', tools: [], nextCursor: 'last' });
    const inputSchema = object({ region: string({ 'x-mcp-header': listed.shift() }) });
    sendResult(response, id, { resultType: 'complete', tools: [tool('get_notes', { inputSchema })] });
  };
  const answer = ({ id, headers }, response) =>
    headers['mcp-param-region'] === 'Oslo'
      ? sendResult(response, id, done)
      : sendJson(response, 400, { jsonrpc: '2.0', id, error: { code: -32020, message: 'No Region header' } });
  return rawServer({ 'tools/list': list, 'tools/call': answer }, { stateless: true });
}

it('lists a tool again after a header mismatch, and sends the call with the new headers', async () => {
  const app = await overStreams((await demandingServer(['Old', 'Region'])).url);
  app.send(call);
  expect(await app.next()).toMatchObject({ id: 1, result: done });
});

it('does the same with no proxy', async () => {
  const { url } = await demandingServer(['Old', 'Region']);
  expect((await cli(['call', url, 'get_notes', '--arg', 'region=Oslo'])).stdout).toContain('all done');
});

it('passes on a header mismatch that a new listing does not explain', async () => {
  const { url, sent } = await demandingServer(['Old', 'Old']);
  const app = await overStreams(url);
  app.send(call);
  expect(await app.next()).toMatchObject({ id: 1, error: { code: -32020 } });
  expect(sent('tools/call')).toHaveLength(1);
});

it("sends a call's headers when the overrides are for another server", async () => {
  const { url, sent } = await demandingServer(['Region']);
  const overrides = { version: 'published', overrides: { server: 'other', tools: {}, basis: { tools: {} } } };
  const app = await overStreams({ kind: 'url', url, overrides });
  app.send(statelessRequest(0, 'server/discover'));
  await app.next();
  app.send(call);
  await app.next();
  expect(sent('tools/call')).toMatchObject([{ headers: { 'mcp-param-region': 'Oslo' } }]);
});

it("names a task in its request's headers", async () => {
  const { url, seen } = await rawServer({ 'tasks/get': ({ id }, response) => sendResult(response, id, {}) });
  const app = await overStreams(url);
  app.send(statelessRequest(1, 'tasks/get', { taskId: 'task-7' }));
  await app.next();
  expect(seen).toMatchObject([{ headers: { 'mcp-name': 'task-7' } }]);
});

it('cancels a stateless call by hanging up alone', async () => {
  let hungUp;
  const { url, seen } = await rawServer({
    'tools/call': (_message, response) => {
      hungUp = once(response, 'close');
    },
  });
  const app = await overStreams(url);
  app.send(call);
  await vi.waitUntil(() => hungUp !== undefined, 30_000);
  app.send(notification('cancelled', { requestId: 1 }));
  app.send(statelessRequest(2, 'tools/list'));
  await Promise.all([hungUp, app.next()]);
  expect(seen.map(({ method }) => method)).toEqual(['tools/list', 'tools/call', 'tools/list']);
});

async function greeted(url) {
  const app = await overStreams(url);
  app.send(request(0, 'initialize'));
  await app.next();
  app.send(notification('initialized'));
  return app;
}

it("opens the server's own stream again when it ends", async () => {
  let streams = 0;
  const { url } = await rawServer({
    GET: (_message, response) => {
      openStream(response);
      response.end(event(notification('message', { data: ++streams })));
    },
  });
  const app = await greeted(url);
  expect([await app.next(), await app.next()]).toMatchObject([{ params: { data: 1 } }, { params: { data: 2 } }]);
});

it("opens the server's own stream again after an outage", async () => {
  const answers = [
    (response) => response.destroy(),
    (response) => response.writeHead(503).end(),
    (response) => {
      openStream(response);
      response.write(event(notification('tools/list_changed')));
    },
  ];
  const { url } = await rawServer({ GET: (_message, response) => answers.shift()(response) });
  expect(await (await greeted(url)).next()).toEqual(notification('tools/list_changed'));
});

it('listens to a session that replaces an expired one', async () => {
  const { url } = await rawServer({
    GET: ({ headers }, response) => {
      openStream(response);
      response.write(event(notification('message', { data: headers['mcp-session-id'] })));
    },
    ping: ({ id, headers }, response) =>
      headers['mcp-session-id'] === '1' ? response.writeHead(404).end() : sendResult(response, id, {}),
  });
  const app = await greeted(url);
  expect(await app.next()).toMatchObject({ params: { data: '1' } });
  app.send(request(1, 'ping'));
  expect([await app.next(), await app.next()]).toContainEqual(notification('message', { data: '2' }));
});

it('names its revision to a client that asks for another', async () => {
  const app = await overStreams(sampleTarget());
  app.send(statelessRequest(1, 'tools/list', { _meta: { 'io.modelcontextprotocol/protocolVersion': '2099-01-01' } }));
  expect((await app.next()).error).toMatchObject({
    code: -32022,
    data: { supported: ['2026-07-28'], requested: '2099-01-01' },
  });
});
