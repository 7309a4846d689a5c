// The first process in a sandbox. Its stdin and stdout are its only link to the outside, and carry HTTP/2 streams.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { connect } from 'node:http2';
import { createServer } from 'node:net';
import { Duplex } from 'node:stream';
import { json } from 'node:stream/consumers';
import { splice } from './sandbox.js';
import type { Orders } from './tunnel.js';

const DRAIN_MS = 200;

// With the runner gone, however it went, the sandbox must go too.
process.stdin.on('end', () => process.exit(1));
const link = Duplex.from({ readable: process.stdin, writable: process.stdout });
const session = connect('http://outside', { createConnection: () => link }).on('error', () => process.exit(1));
const open = (path: string): Duplex => session.request({ ':method': 'POST', ':path': path });

const { words, env, cwd, addresses, piped } = (await json(open('/orders').end())) as Orders;
await Promise.all(
  addresses.map((address, index) => {
    const server = createServer({ allowHalfOpen: true, noDelay: true }, (socket) => splice(socket, open(`/${index}`)));
    return once(
      server.listen(typeof address === 'number' ? { host: '127.0.0.1', port: address } : { path: address }),
      'listening',
    );
  }),
);

const [command = '', ...args] = words;
const child = spawn(command, args, {
  cwd,
  env: { PATH: process.env.PATH, ...env },
  stdio: [piped ? 'pipe' : 'ignore', 'pipe', 'inherit'],
});
const stdio = open('/stdio');
child.stdout?.pipe(stdio);
if (child.stdin) stdio.pipe(child.stdin).on('error', () => {});
child.on('error', (error) => {
  process.stderr.write(`${command} could not be run in the sandbox (${(error as NodeJS.ErrnoException).code})\n`);
  process.exit(127);
});
child.on('exit', (code) => {
  const leave = (): void => process.exit(code ?? 1);
  // The answer to a ping shows that all before it has been read. A child of the program may hold its output open.
  const confirm = (): unknown => session.ping(leave);
  if (stdio.writableFinished) confirm();
  else stdio.on('finish', confirm);
  setTimeout(confirm, DRAIN_MS * 5);
});
