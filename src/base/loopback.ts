import { once } from 'node:events';
import { createServer, type IncomingMessage, type Server, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { codeOf, messageOf, UsageError } from './errors.js';

export interface Loopback {
  origin: string;
  server: Server;
  close(): void;
}

type Handler = (request: IncomingMessage, response: ServerResponse) => Promise<void> | void;

export class HttpError extends Error {
  constructor(
    readonly status: number,
    message: string,
  ) {
    super(message);
  }
}

const LOCAL_HOST = /^(127\.0\.0\.1|localhost|\[::1\])(:\d+)?$/i;

/** A web page can reach loopback too, under a name of its own that it points here. Its headers give it away. */
function isLocal({ headers: { host = '', origin } }: IncomingMessage): boolean {
  return LOCAL_HOST.test(host) && (origin === undefined || LOCAL_HOST.test(origin.replace(/^https?:\/\//, '')));
}

export function sendJson(response: ServerResponse, status: number, body: unknown): void {
  response.writeHead(status, { 'content-type': 'application/json' }).end(JSON.stringify(body));
}

export function openEventStream(response: ServerResponse): void {
  response
    .writeHead(200, { 'content-type': 'text/event-stream', 'cache-control': 'no-cache', 'x-accel-buffering': 'no' })
    .flushHeaders();
}

/** `data` must be one line. */
export const sseEvent = (data: string, name?: string): string => `${name ? `event: ${name}\n` : ''}data: ${data}\n\n`;

export async function readRequest(request: IncomingMessage, maxBytes: number): Promise<Buffer> {
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of request.iterator({ destroyOnReturn: false })) {
    size += chunk.length;
    if (size > maxBytes) throw new HttpError(413, `The request is larger than ${maxBytes / 2 ** 20} MiB.`);
    chunks.push(chunk);
  }
  return Buffer.concat(chunks);
}

/** Serves HTTP to this machine alone. A handler that throws answers with the error's status and message. */
export async function listenOnLoopback(handle: Handler, port = 0): Promise<Loopback> {
  const server = createServer(async (request, response) => {
    try {
      if (!isLocal(request)) throw new HttpError(403, 'Only requests from and for this machine are served.');
      await handle(request, response);
    } catch (error) {
      if (response.headersSent) response.destroy();
      else
        sendJson(response, error instanceof HttpError ? error.status : 500, { error: { message: messageOf(error) } });
    }
  });
  await once(server.listen(port, '127.0.0.1'), 'listening').catch((error) => {
    const reason = codeOf(error) === 'EADDRINUSE' ? 'it is in use' : messageOf(error);
    throw new UsageError(`Cannot listen on port ${port}: ${reason}.`, 'Choose another port.');
  });
  return {
    origin: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    server,
    close() {
      server.close();
      server.closeAllConnections();
    },
  };
}
