import { once } from 'node:events';
import { createServer } from 'node:net';
import { expect, it } from 'vitest';
import { connect, lint } from '../../../src/index.js';
import { CLI, cli } from '../../support/cli.js';
import { isRunning, server, tool } from '../../support/fixtures.js';
import { listen } from '../../support/http.js';
import { shop } from '../../support/shop.js';

it('keeps one connection, gives plain results, and ends the server', async () => {
  const target = shop();
  const session = await connect(target.line);
  expect(await session.call('get_order', { id: 'A-9' })).toEqual({
    isError: true,
    text: 'Open the store first.',
    data: null,
  });
  await session.call('open_store');
  expect((await session.call('get_order', { id: 'A-9' })).data).toMatchObject({ item: 'desk' });
  await session.close();
  expect(target.pids().map(isRunning)).toEqual([false]);
  await expect(session.call('open_store')).rejects.toThrow(/closed/);
});

it('rejects for a server that does not start, or that crashes', async () => {
  await expect(connect('node -e process.exit(1)')).rejects.toMatchObject({ name: 'ServerError' });
  const session = await connect(server([tool('get_crash', { run: () => process.exit(1) })]));
  await expect(session.call('get_crash')).rejects.toThrow(/get_crash gave no result/);
  await session.close();
});

async function freePort() {
  const probe = createServer().listen(0, '127.0.0.1');
  await once(probe, 'listening');
  const { port } = probe.address();
  await once(probe.close(), 'close');
  return port;
}

it('starts the server of a URL, waits for it and stops it', async () => {
  const port = await freePort();
  const url = `http://127.0.0.1:${port}/mcp`;
  const start = `sleep 0.3; '${process.execPath}' '${CLI}' serve --sample --port ${port}`;
  const { code, json } = await cli(['test', url, '--start', start, '--json']);
  expect([code, json().coverage.proved]).toEqual([0, 4]);
  expect(json().findings[0].reproduce).toContain('--start');
  await expect(fetch(url)).rejects.toThrow();
});

it('says why a server was not started', async () => {
  const url = `http://127.0.0.1:${await freePort()}/mcp`;
  await expect(lint({ kind: 'url', url, start: 'echo no database >&2; exit 4' })).rejects.toMatchObject({
    message: expect.stringContaining('exited with code 4'),
    stderr: ['no database'],
  });
  await expect(lint({ kind: 'url', url, start: 'sleep 30' }, { timeout: 0.3 })).rejects.toThrow(/did not open/);
  const taken = await listen(() => new Response(null));
  await expect(lint({ kind: 'url', url: taken, start: 'true' })).rejects.toThrow(/already listens/);
});
