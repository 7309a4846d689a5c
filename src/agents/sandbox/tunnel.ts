import { randomUUID } from 'node:crypto';
import { createServer } from 'node:http2';
import { Socket } from 'node:net';
import { PassThrough } from 'node:stream';
import { builtFile } from '../../base/package.js';
import { lastLinesOf, type Running, start, tailOf } from './process.js';
import type { Door, SandboxJob } from './sandbox.js';

/** What the first process in a sandbox is told. None of it shows on a command line. */
export interface Orders extends Pick<SandboxJob, 'words' | 'env' | 'piped'> {
  cwd: string;
  addresses: Door['address'][];
}

export const INSIDE: string = builtFile('inside.mjs');

/**
 * Runs `launcher`, which must end by running `INSIDE` with no network. All traffic goes over its stdin and stdout, which
 * work alike for a namespace and for a container in a virtual machine.
 */
export function startTunnelled(
  launcher: string[],
  { words, env, workspace, doors, piped }: SandboxJob,
  ownEnv: NodeJS.ProcessEnv,
): Running {
  const outer = start(launcher, { env: ownEnv, piped: true });
  const [stdin, stdout] = [new PassThrough(), new PassThrough()];
  const printed = piped ? () => '' : tailOf(stdout);
  const orders: Orders = { words, env, piped, cwd: workspace.work, addresses: doors.map(({ address }) => address) };
  const server = createServer().on('stream', (stream, { ':path': path = '' }) => {
    stream.on('error', () => {}).respond({ ':status': 200 });
    const door = doors[Number(path.slice(1))];
    if (door) door.accept(stream);
    else if (path === '/stdio') stdin.pipe(stream).pipe(stdout);
    else stream.end(JSON.stringify(orders));
  });
  // Node's HTTP/2 can fail an internal assertion when a plain stream closes under it, so it gets a real socket.
  const path = workspace.socket(randomUUID().slice(0, 8));
  server.once('connection', () => server.close());
  const link = new Socket().on('error', () => void outer.stop());
  server.on('error', () => void outer.stop());
  server.listen(path, () => outer.stdout.pipe(link.connect(path)).pipe(outer.stdin));
  const ended = outer.ended.then((ending) => {
    link.destroy();
    server.close();
    stdout.end();
    return {
      ...ending,
      stdout: printed(),
      lastLines: ending.lastLines.length > 0 ? ending.lastLines : lastLinesOf(printed()),
    };
  });
  return { stdin, stdout, ended, stop: () => outer.stop().then(() => ended) };
}
