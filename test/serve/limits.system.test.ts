import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { request as httpRequest } from 'node:http';
import { createInterface } from 'node:readline';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { CLI } from '../support/cli.js';
import { folder, isRunning, server } from '../support/fixtures.js';
import { messagesOf, openSession, post, request, statelessRequest } from '../support/proxy.js';

/** Its method `flood` writes `line`, with `padding` in place of an underscore, `times` over and then replies. */
const flooder = () =>
  server({
    tools: [],
    intercept: ({ id, method, params }) => {
      if (method !== 'flood') return false;
      const { line, padding = 0, times = Infinity, to = 'stdout' } = params;
      const whole = `${line.replace('_', 'x'.repeat(padding))}\n`;
      const perBlock = padding > 0 ? 1 : 100;
      const write = (left) =>
        left > 0
          ? process[to].write(whole.repeat(perBlock), () => setImmediate(write, left - perBlock))
          : send({ jsonrpc: '2.0', id, result: {} });
      write(times);
      return true;
    },
  });

const notice = '{"jsonrpc":"2.0","method":"notifications/message","params":{"data":"_"}}';
const large = { line: notice, padding: 2 ** 20 };

function capped(target, ...flags) {
  const child = spawn(process.execPath, ['--max-old-space-size=200', CLI, 'serve', target, ...flags], {
    cwd: folder(),
  });
  onTestFinished(() => child.kill());
  const send = (message) => child.stdin.write(`${JSON.stringify(message)}\n`);
  return { child, send, exited: once(child, 'exit').then(([code]) => code) };
}

/** Resolves to the first match of a pattern in all that the stream gives. */
function watch(stream) {
  let text = '';
  stream.on('data', (chunk) => {
    text += chunk;
  });
  return (pattern) => vi.waitUntil(() => text.replace(/\s+/g, ' ').match(pattern)?.[0], 50_000);
}

describe('on stdio', () => {
  it.each([
    ['notifications', notice, '50,000 notifications'],
    ['stray lines', 'working', '50,000 notifications or stray lines'],
    ['replies to nothing', '{"jsonrpc":"2.0","id":9,"result":{}}', '50,000 notifications'],
    ['requests', '{"jsonrpc":"2.0","id":1,"method":"ping"}', '1,000 requests'],
  ])('a flood of %s is refused', async (_kind, line, limit) => {
    const target = flooder();
    const { child, send, exited } = capped(target.line);
    send(request(1, 'flood', { line }));
    const [stdout] = await Promise.all([child.stdout.toArray(), watch(child.stderr)(limit)]);
    const last = JSON.parse(stdout.join('').trim().split('\n').at(-1));
    expect(last).toMatchObject({ id: 1, error: { message: expect.stringContaining(limit) } });
    expect([await exited, target.pids().filter(isRunning)]).toEqual([3, []]);
  });

  it('an app that stops reading is given up', async () => {
    const target = flooder();
    const { child, send, exited } = capped(target.line);
    send(request(1, 'flood', large));
    await watch(child.stderr)('the app left more than 64 MiB unread');
    expect([await exited, target.pids().filter(isRunning)]).toEqual([3, []]);
  });

  it('a log that the app never reads does not pile up', async () => {
    const { child, send } = capped(flooder().line);
    send(request(1, 'flood', { line: '_', padding: 60_000, times: 500, to: 'stderr' }));
    await once(child.stdout, 'data');
    child.stdin.end();
    expect(Buffer.concat(await child.stderr.toArray()).length).toBeLessThan(5 * 2 ** 20);
  });

  it('a long session passes whole, though its sum is past both limits', async () => {
    const { child, send } = capped(flooder().line);
    const rounds = [...Array(3).fill({ line: notice, times: 30_000 }), ...Array(4).fill({ ...large, times: 20 })];
    let notices = 0;
    send(request(1, 'flood', rounds[0]));
    for await (const line of createInterface({ input: child.stdout })) {
      const { id } = JSON.parse(line);
      if (id === undefined) notices++;
      else if (id < rounds.length) send(request(id + 1, 'flood', rounds[id]));
      else break;
    }
    expect(notices).toBe(90_080);
  });
});

describe('over HTTP', () => {
  async function served() {
    const { child } = capped(flooder().line, '--port', '0');
    const said = watch(child.stderr);
    return { said, url: await said(/http:\S+\/mcp/) };
  }

  /** Posts a request, and never reads its response. */
  function postAndStall(url, message, headers) {
    const stalled = httpRequest(url, { method: 'POST', headers }, (response) => response.on('error', () => {}));
    stalled.on('error', () => {}).end(JSON.stringify(message));
    onTestFinished(() => stalled.destroy());
  }

  const listed = async (url, headers) => (await post(url, request(2, 'tools/list'), { headers })).status;

  it('a flood ends its session and no other', async () => {
    const { url } = await served();
    const [headers, other] = [await openSession(url), await openSession(url)];
    const messages = await messagesOf(await post(url, request(1, 'flood', { line: notice }), { headers }));
    expect(messages.at(-1).error.message).toContain('50,000 notifications');
    await expect.poll(() => listed(url, headers), { timeout: 30_000 }).toBe(404);
    expect(await listed(url, other)).toBe(200);
  });

  it('an app that stops reading loses its session', async () => {
    const { url, said } = await served();
    const headers = await openSession(url);
    postAndStall(url, request(1, 'flood', large), headers);
    await said('the app left more than 64 MiB unread');
    await expect.poll(() => listed(url, headers), { timeout: 30_000 }).toBe(404);
  });

  it('a stateless app that stops reading loses only its response', async () => {
    const { url, said } = await served();
    const headers = { 'mcp-protocol-version': '2026-07-28', 'mcp-method': 'flood' };
    postAndStall(url, statelessRequest(1, 'flood', { ...large, times: 100 }), headers);
    await said('the app left more than 64 MiB unread');
    const messages = await messagesOf(await post(url, statelessRequest(1, 'tools/list')));
    expect(messages.at(-1)).toMatchObject({ id: 1, result: { tools: [] } });
  });

  it('only the latest messages are held for an app with no stream', async () => {
    const target = server({
      tools: [],
      intercept: ({ id, method }) => {
        if (method !== 'flood') return false;
        send({ jsonrpc: '2.0', id, result: {} });
        const params = { data: 'x'.repeat(2 ** 20) };
        for (let index = 0; index < 40; index++) send({ jsonrpc: '2.0', method: 'notifications/message', params });
        process.stdout.write('', () => process.stderr.write('all sent\n'));
        return true;
      },
    });
    const said = watch(capped(target.line, '--port', '0').child.stderr);
    const url = await said(/http:\S+\/mcp/);
    const headers = await openSession(url);
    await post(url, request(1, 'flood'), { headers });
    await said('all sent');
    const stream = await fetch(url, { headers });
    await fetch(url, { method: 'DELETE', headers });
    // The last may have been in the pipe when the stream opened.
    expect([15, 16]).toContain((await messagesOf(stream)).length);
  });
});
