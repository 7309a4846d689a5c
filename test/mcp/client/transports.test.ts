import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createServer } from 'node:net';
import { pathToFileURL } from 'node:url';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { lint, test } from '../../../src/index.js';
import { cli, ROOT } from '../../support/cli.js';
import { file, rulesOf, server, tool } from '../../support/fixtures.js';
import { listen, sdkHandler } from '../../support/http.js';
import { official } from '../../support/official.js';

async function freePort() {
  const probe = createServer();
  await once(probe.listen(0, '127.0.0.1'), 'listening');
  const { port } = probe.address();
  await once(probe.close(), 'close');
  return port;
}

/** The everything server listens on every interface, so it is told to use loopback. */
const LOOPBACK_ONLY = `import net from 'node:net';
  const { listen } = net.Server.prototype;
  net.Server.prototype.listen = function (port, ...rest) { return listen.call(this, port, '127.0.0.1', ...rest); };`;

async function everythingOver(mode) {
  const port = await freePort();
  const { command, args, env } = official('everything', [mode]);
  const child = spawn(command, ['--import', pathToFileURL(file('loopback.mjs', LOOPBACK_ONLY)).href, ...args], {
    env: { ...env, PORT: port },
    stdio: 'ignore',
  });
  onTestFinished(() => child.kill('SIGKILL'));
  await vi.waitFor(() => fetch(`http://127.0.0.1:${port}/`), { timeout: 30_000 });
  return `http://127.0.0.1:${port}`;
}

const greeting = {
  protocolVersion: '2025-06-18',
  capabilities: { tools: {} },
  serverInfo: { name: 'raw', version: '1' },
};

/** A hand-written HTTP server of the `initialize` era. `override` may answer any request in its place. */
function rawHttp(tools, override = () => undefined) {
  return listen(async (request) => {
    const message = request.method === 'POST' ? await request.json() : {};
    const result = { initialize: greeting, 'tools/list': { tools }, 'tools/call': { content: [], isError: true } }[
      message.method
    ];
    const reply = result ? { result } : { error: { code: -32601, message: 'No such method' } };
    return (
      override(message, request) ??
      (message.id ? Response.json({ jsonrpc: '2.0', id: message.id, ...reply }) : new Response(null, { status: 202 }))
    );
  });
}

describe('over HTTP', () => {
  it.each([
    ['streamableHttp', '/mcp', 'http', ['origin-unchecked', 'session-not-renewable']],
    ['sse', '/sse', 'sse', ['origin-unchecked']],
  ])('finds the transport of the everything server in %s mode', async (mode, path, transport, errors) => {
    let source;
    const report = await test(`${await everythingOver(mode)}${path}`, {
      onEvidence: (evidence) => (source = evidence.source),
    });
    expect(source.transport).toBe(transport);
    expect(report).toMatchObject({ server: { protocolVersion: '2025-11-25' }, coverage: { proved: 8 } });
    expect(rulesOf(report)).toEqual([...errors, 'output-schema-draft-07']);
  });

  it('speaks 2026-07-28 to the official SDK, with inputs mirrored into headers', async () => {
    const report = await test(await listen(sdkHandler()));
    expect(report).toMatchObject({
      server: { name: 'weather', protocolVersion: '2026-07-28' },
      findings: [],
      coverage: { calls: { failed: 0, inconclusive: 0 } },
    });
  });

  it('keeps a listing that the SDK would throw away', async () => {
    const report = await lint(await rawHttp([tool('list_ants'), { name: 'get_ant', inputSchema: 7 }]));
    expect(report.tools).toHaveLength(2);
    expect(rulesOf(report, ['error'])).toEqual(['input-schema-missing']);
  });

  it.each([
    [500, 'error-unhelpful'],
    [200, 'reply-malformed'],
  ])('does not take a bare HTTP %i for a proper refusal', async (status, rule) => {
    const url = await rawHttp([tool('list_ants')], ({ params }) =>
      params?.name?.startsWith('mcp_assay') ? new Response('', { status }) : undefined,
    );
    expect(rulesOf(await test(url, { skip: ['list_ants'] }))).toEqual([rule]);
  });

  it('resumes a stream that the server ended before its reply', async () => {
    const stream = (text) => new Response(text, { headers: { 'content-type': 'text/event-stream' } });
    const url = await rawHttp([], ({ id, method }, request) => {
      if (method === 'tools/list') return stream(`id: ${id}\nretry: 5\ndata:\n\n`);
      const resumed = Number(request.headers.get('last-event-id'));
      return resumed
        ? stream(`data: ${JSON.stringify({ jsonrpc: '2.0', id: resumed, result: { tools: [tool('list_ants')] } })}\n\n`)
        : undefined;
    });
    expect((await lint(url)).tools).toHaveLength(1);
  });

  it('sends --header, and names the cure when it is missing', async () => {
    const url = await rawHttp([tool('list_ants')], (_, request) =>
      request.headers.get('x-api-key') === 'k-1234567890' ? undefined : new Response('no', { status: 401 }),
    );
    const allowed = await cli(['test', url, '--header', 'X-Api-Key: k-1234567890', '--json']);
    expect([allowed.code, allowed.stdout.includes('k-1234567890')]).toEqual([0, false]);
    expect(await cli(['lint', url])).toMatchObject({
      code: 3,
      stderr: expect.stringMatching(/HTTP 401[\s\S]*--oauth.*--header/),
    });
  });

  it('follows a redirect within the origin, and takes no header to another', async () => {
    const mcp = sdkHandler();
    const elsewhere = vi.fn(mcp);
    const other = await listen(elsewhere);
    const origin = await listen((request) => {
      const to = { '/old': `${origin}/mcp`, '/away': other }[new URL(request.url).pathname];
      return to ? Response.redirect(to, 307) : mcp(request);
    });
    expect((await lint(`${origin}/old`)).grade).toBe('A');
    await expect(lint({ kind: 'url', url: `${origin}/away`, headers: { 'x-key': 'secret' } })).rejects.toThrow(
      /another origin/,
    );
    expect(elsewhere).not.toHaveBeenCalled();
  });

  it('explains a closed port and a wrong path', async () => {
    await expect(lint(`http://127.0.0.1:${await freePort()}/mcp`)).rejects.toThrow(/ECONNREFUSED/);
    await expect(lint(await listen(() => new Response('<h1>Nope</h1>', { status: 404 })))).rejects.toMatchObject({
      cure: expect.stringContaining('/mcp'),
    });
  });
});

describe('over stdio', () => {
  const sdkScript = (delay) =>
    file(
      'server.mjs',
      `import { McpServer } from '${pathToFileURL(ROOT)}node_modules/@modelcontextprotocol/server/dist/index.mjs';
       import { serveStdio } from '${pathToFileURL(ROOT)}node_modules/@modelcontextprotocol/server/dist/stdio.mjs';
       await new Promise((done) => setTimeout(done, ${delay}));
       serveStdio(() => {
         const server = new McpServer({ name: 'sdk', version: '1' });
         server.registerTool('get_time', { description: 'Returns the hour.', annotations: { readOnlyHint: true } }, () => ({ content: [{ type: 'text', text: '9' }] }));
         return server;
       });`,
    );

  it.each([0, 2200])('speaks 2026-07-28 to the official SDK, which takes %i ms more to start', async (delay) => {
    expect(await test(`node ${sdkScript(delay)}`)).toMatchObject({
      grade: 'A',
      findings: [],
      server: { protocolVersion: '2026-07-28' },
    });
  });

  it.each(['2025-11-25', '2025-06-18', '2025-03-26', '2024-11-05'])(
    'grades a %s server by that revision, in one process',
    async (protocolVersion) => {
      const target = server({ tools: [tool('list_ants')], greeting: { protocolVersion } });
      expect(await test(target)).toMatchObject({ grade: 'A', score: 1, findings: [], server: { protocolVersion } });
      expect(target.pids()).toHaveLength(1);
    },
  );

  it('steps down for a server that refuses newer revisions', async () => {
    const intercept = ({ id, method, params }) =>
      method === 'initialize' &&
      params.protocolVersion !== '2024-11-05' &&
      send({ jsonrpc: '2.0', id, error: { code: -32602, message: 'Unsupported protocol version' } });
    expect((await lint(server({ tools: [tool('list_ants')], intercept }))).grade).toBe('A');
  });

  it('reads every page', async () => {
    const tools = ['ants', 'bees', 'cats', 'dogs'].map((name) => tool(`list_${name}`));
    const list = ({ cursor = '0' }, all) => ({
      tools: [all[cursor]],
      nextCursor: cursor < 3 ? String(Number(cursor) + 1) : undefined,
    });
    expect((await lint(server({ tools, list }))).tools).toHaveLength(4);
  });

  it('passes on a minimal environment, plus what --env names', async () => {
    const { line } = server([tool('get_env', { run: () => json(Object.keys(process.env).sort()) })]);
    const { stdout } = await cli(['call', line, 'get_env', '--env', 'ONE', '--env', 'TWO=2'], {
      env: { ONE: '1', OTHER: '3' },
    });
    expect(stdout).toContain('["HOME","ONE","PATH","TWO"]');
  });
});
