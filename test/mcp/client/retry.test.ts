// What the network or a limit does to a call is not held against the server.

import { once } from 'node:events';
import { createServer } from 'node:http';
import { describe, expect, it, onTestFinished } from 'vitest';
import { callTool, test } from '../../../src/index.js';
import { object, rulesOf, server, string, tool } from '../../support/fixtures.js';
import { refusalOf } from '../../support/http.js';

const TOOLS = ['ants', 'bees', 'moths'].map((name) =>
  tool(`list_${name}`, { inputSchema: object({ size: string({ enum: ['s', 'm'] }) }) }),
);

/** A sound server with sessions. `trouble` may answer a request in its place, and returns whether it did. */
async function overHttp(trouble) {
  const seen = { requests: 0, calls: 0, sessions: new Map() };
  const http = createServer(async (request, response) => {
    const { id, method, params } = JSON.parse(Buffer.concat(await request.toArray()).toString() || '{}');
    const answer = (status, body, headers) =>
      response.writeHead(status, { 'content-type': 'application/json', ...headers }).end(JSON.stringify(body));
    const session = request.headers['mcp-session-id'];
    if (refusalOf(request.headers)) return answer(refusalOf(request.headers), {});
    if (request.method === 'GET') return answer(405, {});
    seen.requests++;
    seen.calls += Number(method === 'tools/call');
    seen.sessions.set(session, (seen.sessions.get(session) ?? 0) + 1);
    if (trouble({ ...seen, id, method, params, age: session ? seen.sessions.get(session) : 0, response, answer }))
      return;
    if (id === undefined) return response.writeHead(202).end();
    const fits = [undefined, null, 's', 'm'].includes(params?.arguments?.size);
    const result = {
      initialize: {
        protocolVersion: '2025-11-25',
        capabilities: { tools: {} },
        serverInfo: { name: 'bugs', version: '1' },
      },
      ping: {},
      'tools/list': { tools: TOOLS },
      'tools/call': TOOLS.some(({ name }) => name === params?.name) && {
        content: [{ type: 'text', text: fits ? 'some' : 'size must be s or m' }],
        isError: !fits,
      },
    }[method];
    const body = result ? { result } : { error: { code: -32601, message: 'Unknown tool' } };
    answer(
      200,
      { jsonrpc: '2.0', id, ...body },
      method === 'initialize' ? { 'mcp-session-id': `s${seen.requests}` } : {},
    );
  });
  await once(http.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => http.close().closeAllConnections());
  return `http://127.0.0.1:${http.address().port}/mcp`;
}

const isCall = (method) => method === 'tools/call';

describe('over HTTP, the grade of a sound server stands', () => {
  it.each([
    [
      'its first call loses its connection',
      ({ method, calls, response }) => isCall(method) && calls === 1 && response.destroy(),
    ],
    [
      'a later call loses its connection',
      ({ method, calls, response }) => isCall(method) && calls === 8 && response.destroy(),
    ],
    ['its handshake loses its connection', ({ requests, response }) => requests === 2 && response.destroy()],
    [
      'an event stream is cut',
      ({ method, calls, response }) =>
        isCall(method) &&
        calls === 4 &&
        response.writeHead(200, { 'content-type': 'text/event-stream' }).end(': wait\n\n'),
    ],
    [
      'a gateway answers every second request with 503',
      ({ requests, answer }) => requests > 9 && requests % 2 === 0 && answer(503, {}),
    ],
    [
      'its sessions end with 400',
      ({ age, answer }) =>
        age > 10 &&
        answer(400, { jsonrpc: '2.0', id: null, error: { code: -32000, message: 'Istunto on vanhentunut' } }),
    ],
    ['its sessions end with 404', ({ age, answer }) => age > 10 && answer(404, {})],
  ])('when %s', async (_, trouble) => {
    expect(await test(await overHttp(trouble))).toMatchObject({ grade: 'A', findings: [], coverage: { proved: 3 } });
  });

  it.each([
    ['bare', () => ({ error: 'Too Many Requests' })],
    ['with a JSON-RPC error', (id) => ({ jsonrpc: '2.0', id, error: { code: -32000, message: 'Doucement' } })],
  ])('when a 429 (%s) is waited out by Retry-After', async (_, body) => {
    const limit = { until: 0, refused: 0 };
    const url = await overHttp(({ calls, id, answer }) => {
      if (calls === 3 && !limit.until) limit.until = Date.now() + 1900;
      return Date.now() < limit.until && ++limit.refused && answer(429, body(id), { 'retry-after': '2' });
    });
    expect(await test(url)).toMatchObject({
      grade: 'A',
      findings: [],
      coverage: { proved: 3, calls: { inconclusive: 0 } },
    });
    expect(limit.refused).toBe(1);
  });
});

it('neither passes nor blames the calls under a limit that is too long to wait for', async () => {
  const report = await test(
    await overHttp(({ calls, answer }) => calls > 1 && answer(429, {}, { 'retry-after': '3600' })),
  );
  expect(report).toMatchObject({
    grade: null,
    findings: [],
    incomplete: expect.stringContaining('rate limit'),
    coverage: { calls: { passed: 1, failed: 0 } },
  });
});

it.each([
  ['crash-on-valid-input', ({ params, response }) => params?.name === 'list_bees' && response.destroy()],
  ['call-failed', ({ params, answer }) => params?.name === 'list_bees' && answer(502, {})],
])('reports %s for one tool whose reply is lost every time', async (rule, trouble) => {
  const report = await test(await overHttp(trouble));
  expect(report.findings).toMatchObject([{ rule, tools: ['list_bees'] }]);
  expect(report.coverage).toMatchObject({ proved: 2, failed: 1 });
});

it('waits for a tool that answers 503 with Retry-After', async () => {
  const outage = { until: 0 };
  const url = await overHttp(({ params, answer }) => {
    if (params?.name !== 'list_bees') return false;
    outage.until ||= Date.now() + 1900;
    return Date.now() < outage.until && answer(503, {}, { 'retry-after': '2' });
  });
  expect(await test(url)).toMatchObject({ findings: [], coverage: { proved: 3 } });
});

it('does not send a call again for a 400, when the server refuses every ping in the same way', async () => {
  const sent = [];
  const url = await overHttp(({ id, method, params, answer }) => {
    if (method === 'tools/call') sent.push(params.name);
    return (
      (method === 'ping' || method === 'tools/call') &&
      answer(400, { jsonrpc: '2.0', id, error: { code: -32000, message: 'No' } })
    );
  });
  expect((await callTool(url, 'list_ants')).reply).toMatchObject({ kind: 'error', error: { message: 'No' } });
  expect(sent).toEqual(['list_ants']);
});

it('does not report a failure that does not come again', async () => {
  const flaky = tool('list_ants', {
    run: (_, { calls }) => (calls.length === 1 ? refuse('Internal error') : text('some')),
  });
  expect(await test(server([flaky]))).toMatchObject({
    findings: [],
    coverage: { proved: 1, calls: { inconclusive: 1 } },
  });
});

describe('a call that reports progress', () => {
  const slow = (steps) =>
    server({
      state: { steps },
      tools: [tool('get_totals')],
      intercept: ({ id, params }, { steps }) => {
        if (params?.name !== 'get_totals') return false;
        const { progressToken } = params._meta;
        let progress = 0;
        const timer = setInterval(() => {
          if (++progress < steps)
            return send({ jsonrpc: '2.0', method: 'notifications/progress', params: { progressToken, progress } });
          clearInterval(timer);
          send({ jsonrpc: '2.0', id, result: text('1840 tonnes') });
        }, 200);
        return true;
      },
    });

  it('is waited for past the timeout', async () => {
    expect(await test(slow(20), { timeout: 2 })).toMatchObject({ findings: [], coverage: { proved: 1 } });
  });

  it('for ever is given up on as slow, and is not said to hang', async () => {
    const report = await test(slow(1e9), { timeout: 2 });
    expect([rulesOf(report), report.inconclusive]).toMatchObject([[], [{ settle: '--timeout 20' }]]);
  });
});
