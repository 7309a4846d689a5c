import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { sampleTarget, serve } from '../../src/index.js';
import { serveHttp } from '../../src/mcp/proxy/http-front.js';
import { messagesOf, notification, openSession, post, request, statelessRequest } from '../support/proxy.js';

const SUBSCRIPTION = 'io.modelcontextprotocol/subscriptionId';
const reply = (id, result = {}) => ({ jsonrpc: '2.0', id, result });

async function servedSample() {
  const { url, close } = await serve(sampleTarget(), { port: 0 });
  onTestFinished(close);
  return url;
}

/** The proxy before a server that the test plays: `heard` resolves to its next message, and `say` sends some. */
async function played() {
  const inbox = [];
  let server;
  const say = (...messages) => {
    for (const message of messages) server.onText(typeof message === 'string' ? message : JSON.stringify(message));
  };
  const upstream = (events) => {
    server = events;
    const send = async (_text, message) =>
      message.method === 'initialize' ? say(reply(message.id, { protocolVersion: '2024-10-07' })) : inbox.push(message);
    return { send, close: async () => {}, abort: async () => {} };
  };
  const { url, close } = await serveHttp({ upstream, timeoutSeconds: 30 });
  onTestFinished(close);
  return { url, say, heard: () => vi.waitUntil(() => inbox.shift(), 30_000) };
}

describe('in a session', () => {
  it('answers a batch', async () => {
    const url = await servedSample();
    const headers = await openSession(url);
    const batch = [notification('initialized'), request(1, 'ping'), request(2, 'ping')];
    expect(await messagesOf(await post(url, batch, { headers }))).toEqual([reply(1), reply(2)]);
    expect((await post(url, [notification('initialized')], { headers })).status).toBe(202);
    expect((await post(url, [], { headers })).status).toBe(400);
  });

  it.each([
    ['holds NaN', '{"jsonrpc":"2.0","id":1,"result":{"mean":NaN}}'],
    ['is too deep', `{"jsonrpc":"2.0","id":1,"result":${'['.repeat(300)}${']'.repeat(300)}}`],
    ['follows a log line', 'ready{"jsonrpc":"2.0","id":1,"result":{}}'],
  ])('answers with an error when the reply %s', async (_, text) => {
    const { url, say, heard } = await played();
    const response = post(url, request(1, 'ping'), { headers: await openSession(url) });
    await heard();
    say(text);
    expect(await messagesOf(await response)).toMatchObject([
      { id: 1, error: { message: expect.stringContaining('not JSON') } },
    ]);
  });

  it('ends the response to a cancelled request', async () => {
    const { url, heard } = await played();
    const headers = await openSession(url);
    const response = post(url, request(1, 'ping'), { headers });
    await heard();
    await post(url, notification('cancelled', { requestId: 1 }), { headers });
    expect(await messagesOf(await response)).toEqual([]);
  });

  it("passes on the members of a server's batch", async () => {
    const { url, say, heard } = await played();
    const response = post(url, request(1, 'ping'), { headers: await openSession(url) });
    await heard();
    say([notification('message'), reply(1)]);
    expect(await messagesOf(await response)).toEqual([notification('message'), reply(1)]);
  });

  it('refuses a revision that is neither known nor agreed', async () => {
    const { url } = await played();
    const session = await openSession(url);
    const statusFor = async (version) =>
      (await post(url, notification('initialized'), { headers: { ...session, 'mcp-protocol-version': version } }))
        .status;
    expect(await Promise.all(['2024-10-07', '2025-06-18', 'soon'].map(statusFor))).toEqual([202, 202, 400]);
  });

  it('puts no reply on the listening stream', async () => {
    const { url, say } = await played();
    const headers = await openSession(url);
    const stream = await fetch(url, { headers });
    say(reply(9), notification('message'));
    await fetch(url, { method: 'DELETE', headers });
    expect(await messagesOf(stream)).toEqual([notification('message')]);
  });

  it('keeps a silent call and a silent stream alive', async () => {
    vi.useFakeTimers({ toFake: ['setInterval', 'clearInterval'] });
    onTestFinished(() => vi.useRealTimers());
    const { url, say, heard } = await played();
    const headers = await openSession(url);
    const responses = [await fetch(url, { headers }), post(url, request(1, 'ping'), { headers })];
    await heard();
    vi.advanceTimersByTime(30_000);
    say(reply(1));
    await fetch(url, { method: 'DELETE', headers });
    for (const response of responses) expect(await (await response).text()).toMatch(/^:\n\n/);
  });
});

describe('a stateless request', () => {
  const call = statelessRequest(1, 'tools/call', { name: 'export_notes', arguments: { format: 'json' } });

  it.each([
    ['a name in base64', call, { 'mcp-name': `=?base64?${btoa('export_notes')}?=` }, 200, undefined],
    ['another name in base64', call, { 'mcp-name': `=?base64?${btoa('other')}?=` }, 400, -32020],
    ['no _meta', request(1, 'tools/list'), { 'mcp-protocol-version': '2026-07-28' }, 400, -32602],
    [
      'no capabilities',
      request(1, 'tools/list', { _meta: { 'io.modelcontextprotocol/protocolVersion': '2026-07-28' } }),
      {},
      400,
      -32602,
    ],
  ])('with %s gets its status', async (_what, message, headers, status, code) => {
    const response = await post(await servedSample(), message, { headers });
    expect([response.status, (await response.json()).error?.code]).toEqual([status, code]);
  });
});

describe('stateless clients that share a server', () => {
  it('each get their own progress, though they chose one token', async () => {
    const { url, say, heard } = await played();
    const calls = [];
    for (const id of [1, 2]) {
      const response = post(url, statelessRequest(id, 'tools/call', { _meta: { progressToken: 't' } }));
      calls.push({ id, response, sent: await heard() });
    }
    const progress = (progressToken, id) => notification('progress', { progressToken, progress: id });
    say(...calls.map(({ id, sent }) => progress(sent.params._meta.progressToken, id)));
    say(...calls.map(({ sent }) => reply(sent.id)));
    for (const { id, response } of calls)
      expect(await messagesOf(await response)).toEqual([progress('t', id), reply(id)]);
  });

  it('each know their subscription by its own ID, to its end', async () => {
    const { url, say, heard } = await played();
    const listen = async () => ({
      response: post(url, statelessRequest(1, 'subscriptions/listen')),
      ...(await heard()),
    });
    const story = (id) => [
      notification('subscriptions/acknowledged', { _meta: { [SUBSCRIPTION]: id } }),
      notification('cancelled', { requestId: id }),
    ];
    for (const { id, response } of [await listen(), await listen()].reverse()) {
      say(...story(id));
      expect(await messagesOf(await response)).toEqual(story(1));
    }
  });

  it("get a call's log on the call's stream, and not on a subscription's", async () => {
    const { url, say, heard } = await played();
    const subscription = post(url, statelessRequest(1, 'subscriptions/listen'));
    await heard();
    say(notification('message', { data: 'before' }));
    const call = post(url, statelessRequest(2, 'tools/call'));
    await heard();
    say(notification('message', { data: 'during' }), reply(2), reply(1));
    expect(await messagesOf(await call)).toEqual([notification('message', { data: 'during' }), reply(2)]);
    expect(await messagesOf(await subscription)).toEqual([reply(1)]);
  });

  it('do not get the late reply to a call that another gave up', async () => {
    const { url, say, heard } = await played();
    const first = new AbortController();
    post(url, statelessRequest(1, 'tools/call'), { signal: first.signal }).catch(() => {});
    await heard();
    first.abort();
    expect(await heard()).toEqual(notification('cancelled', { requestId: 1 }));
    const second = post(url, statelessRequest(1, 'tools/call'));
    say(reply(1, { for: 'first' }), reply((await heard()).id, { for: 'second' }));
    expect(await messagesOf(await second)).toEqual([reply(1, { for: 'second' })]);
  });

  it("cannot cancel each other's requests", async () => {
    const { url, say, heard } = await played();
    const { params } = statelessRequest(1, '', { requestId: 1 });
    expect((await post(url, notification('cancelled', params))).status).toBe(202);
    const next = post(url, statelessRequest(2, 'tools/list'));
    expect(await heard()).toMatchObject({ id: 2 });
    say(reply(2));
    await next;
  });
});
