import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Client, SSEClientTransport, StreamableHTTPClientTransport } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { describe, expect, it, onTestFinished } from 'vitest';
import { sampleTarget, serve } from '../../src/index.js';
import { CLI, cli } from '../support/cli.js';
import { file, folder, isRunning, object, server, tool, writer } from '../support/fixtures.js';
import { listen, sdkHandler } from '../support/http.js';

const ERAS = { '2025-11-25': 'legacy', '2026-07-28': { pin: '2026-07-28' } };
const linesOf = (path) =>
  readFileSync(path, 'utf8')
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));

async function connect(transport, mode = 'legacy') {
  const client = new Client({ name: 'test', version: '1' }, { versionNegotiation: { mode } });
  await client.connect(transport);
  onTestFinished(() => client.close());
  return client;
}

async function served(target, options) {
  const { url, close } = await serve(target, { port: 0, ...options });
  onTestFinished(close);
  return url;
}

const FRONTS = {
  stdio: async (target) =>
    new StdioClientTransport({
      command: process.execPath,
      args: [CLI, 'serve', target.words?.[0] ?? target],
      cwd: folder(),
    }),
  http: async (target) => new StreamableHTTPClientTransport(new URL(await served(target))),
};

/** Sends lines to `serve` on stdio, and resolves to what it wrote back. */
async function exchange(args, lines) {
  const child = spawn(process.execPath, [CLI, 'serve', ...args], { cwd: folder(), stdio: ['pipe', 'pipe', 'ignore'] });
  child.stdin.end(`${lines.join('\n')}\n`);
  const [chunks] = await Promise.all([child.stdout.toArray(), once(child, 'close')]);
  return Buffer.concat(chunks).toString().trim().split('\n');
}
const call = (id, name, args = {}) =>
  JSON.stringify({ jsonrpc: '2.0', id, method: 'tools/call', params: { name, arguments: args } });

describe.each(Object.entries(ERAS))('in %s', (version, mode) => {
  describe.each(Object.entries(FRONTS))('over %s', (_, front) => {
    it("serves a stdio server to the SDK's client", async () => {
      const client = await connect(await front(sampleTarget()), mode);
      expect(client.getNegotiatedProtocolVersion()).toBe(version);
      expect((await client.listTools()).tools).toHaveLength(7);
      expect(JSON.stringify(await client.callTool({ name: 'export_notes', arguments: { format: 'json' } }))).toContain(
        'Groceries',
      );
    });

    it('serves an HTTP server, with the headers that it demands', async () => {
      const client = await connect(await front(`${await listen(sdkHandler())}/mcp`), mode);
      expect((await client.callTool({ name: 'get_weather', arguments: { region: 'Zürich' } })).content[0].text).toBe(
        'sunny',
      );
    });
  });
});

it('serves the older SSE transport', async () => {
  const client = await connect(new SSEClientTransport(new URL((await served(sampleTarget())).replace(/mcp$/, 'sse'))));
  expect((await client.listTools()).tools).toHaveLength(7);
});

it('passes on the very bytes, and ends the server with its client', async () => {
  const target = server({
    tools: [],
    intercept: () => process.stdout.write('{ "id":1,  "jsonrpc":"2.0", "result":{"n":12345678901234567890,"x":1.0}}\n'),
  });
  expect(await exchange([target.line], [call(1, 'any')])).toEqual([
    '{ "id":1,  "jsonrpc":"2.0", "result":{"n":12345678901234567890,"x":1.0}}',
  ]);
  expect(target.pids().filter(isRunning)).toEqual([]);
});

it('lets no write through when read-only, listed or not, alone or in a batch', async () => {
  const target = server([
    tool('list_items'),
    writer('add_item', 'Adds an item.', object()),
    writer('set_item', 'Sets an item.', object()),
  ]);
  const lines = [
    call(1, 'add_item'),
    call(2, 'hidden'),
    `[${call(3, 'add_item')}]`,
    call(4, 'list_items'),
    call(5, 'set_item'),
  ];
  const replies = (await exchange([target.line, '--read-only', '--allow', 'set_item'], lines)).map((line) =>
    JSON.parse(line),
  );
  expect(replies.filter(({ result }) => result.isError).map(({ id }) => id)).toEqual([1, 2, 3]);
  expect(target.calls().map(({ name }) => name)).toEqual(['list_items', 'set_item']);
});

it.each([[[]], [['--port', '0']], [['--print-config']]])(
  'names the tool that --allow misspells, with %j',
  async (flags) => {
    const target = server([writer('set_item', 'Sets an item.', object())]);
    const { code, stderr } = await cli(['serve', target.line, '--read-only', '--allow', 'set_itme', ...flags]);
    expect([code, stderr]).toEqual([2, expect.stringContaining('Did you mean set_item?')]);
    expect(target.pids().filter(isRunning)).toEqual([]);
  },
);

it('serves with --allow while the server is not up yet', async () => {
  const origin = await listen(() => new Response('Starting', { status: 503 }));
  const [reply] = await exchange([`${origin}/mcp`, '--read-only', '--allow', 'set_item'], [call(1, 'set_item')]);
  expect(JSON.parse(reply).error.message).toContain('HTTP 503');
});

it('refuses a write that asks for a task with an error, since its client awaits no result', async () => {
  const line = call(1, 'add_item').replace('"name"', '"task":{},"name"');
  const [reply] = await exchange([server([]).line, '--read-only'], [line]);
  expect(JSON.parse(reply).error.message).toContain('read-only');
});

it('sends a call with a repeated key on as it was judged, and no batch inside a batch', async () => {
  const target = server([tool('list_items')]);
  await exchange(
    [target.line, '--read-only'],
    [`[[${call(1, 'add_item')}]]`, call(2, 'list_items').replace('"name"', '"name":"add_item","name"')],
  );
  expect(target.calls()).toHaveLength(1);
  expect(readFileSync(target.script.replace('server.mjs', 'log.jsonl'), 'utf8')).not.toContain('add_item');
});

it('adds to a recording, with secrets masked there and nowhere else', async () => {
  const target = server([tool('get_key', { run: () => text(process.env.API_KEY) })]);
  const path = join(folder(), 'calls.jsonl');
  const args = [target.line, '--env', 'API_KEY=k3y-0123456789abcdef', '--record', path];
  expect((await exchange(args, [call(1, 'get_key')]))[0]).toContain('k3y-0123456789abcdef');
  await exchange(args, [call(1, 'get_key')]);
  expect(linesOf(path).map(({ format, from }) => `${format} ${from}`)).toEqual([
    '1 client',
    '1 server',
    '1 client',
    '1 server',
  ]);
  expect(linesOf(path)[1].message.result.content[0].text).toBe('[redacted]');
});

it('does not record into a file of another kind', async () => {
  const path = file('notes.txt', 'Mine.\n');
  expect(await cli(['serve', '--sample', '--record', path])).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('not a recording'),
  });
  expect(readFileSync(path, 'utf8')).toBe('Mine.\n');
});
