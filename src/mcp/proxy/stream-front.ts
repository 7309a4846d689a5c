import { once } from 'node:events';
import { createServer } from 'node:net';
import type { Readable, Writable } from 'node:stream';
import { MAX_MESSAGE_BYTES } from '../client/transport.js';
import { INVALID_REQUEST } from '../protocol/error-codes.js';
import { LineReader } from '../protocol/lines.js';
import { Backlog, UNREAD_BY_APP } from './backlog.js';
import { errorReply } from './messages.js';
import { type ProxyOptions, Relay } from './relay.js';

/** Serves one client that writes a message on each line. `onEnd` is called when either side has gone. */
export function serveStreams(options: ProxyOptions, input: Readable, output: Writable, onEnd: () => void): Relay {
  const backlog = new Backlog(() => relay.lose(UNREAD_BY_APP));
  const write = (text: string): void => backlog.write(output, `${text}\n`);
  const relay = new Relay(options, { write, end: onEnd });
  const lines = new LineReader(
    MAX_MESSAGE_BYTES,
    (line) => relay.receive(line),
    () => write(JSON.stringify(errorReply(null, INVALID_REQUEST, 'The message is larger than 64 MiB.'))),
  );
  input.on('data', (chunk: Buffer) => lines.push(chunk));
  input.on('end', () => {
    lines.flush();
    void relay.finish();
  });
  for (const stream of [input, output]) stream.on('error', () => void relay.abort());
  return relay;
}

/** Serves each process that connects to a local socket. Resolves to a function that ends them all. */
export async function serveSocket(options: ProxyOptions, path: string): Promise<() => Promise<void>> {
  const relays: Relay[] = [];
  const server = createServer({ allowHalfOpen: true }, (socket) => {
    relays.push(serveStreams(options, socket, socket, () => socket.end(() => socket.destroy())));
  });
  await once(server.listen(path), 'listening');
  return async () => {
    server.close();
    await Promise.all(relays.map((relay) => relay.close()));
  };
}
