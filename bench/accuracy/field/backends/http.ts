import { once } from 'node:events';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';
import type { Stop } from '../types.js';

/** A text body is sent as HTML, and any other as JSON. */
export type Answer = [status: number, body: string | object];

/** Serves from the sandbox's first process, which is idle while the grader runs. */
export async function serve(origin: string, answer: (method: string, url: URL, body: string) => Answer): Promise<Stop> {
  const server = createServer(async (request, response) => {
    const sent = await text(request).catch(() => '');
    const [status, body] = answer(request.method ?? 'GET', new URL(`${origin}${request.url}`), sent);
    const isPage = typeof body === 'string';
    response.writeHead(status, { 'content-type': isPage ? 'text/html; charset=utf-8' : 'application/json' });
    response.end(isPage ? body : JSON.stringify(body));
  });
  const { port, hostname } = new URL(origin);
  await once(server.listen(Number(port), hostname), 'listening');
  return async () => {
    server.close().closeAllConnections();
  };
}
