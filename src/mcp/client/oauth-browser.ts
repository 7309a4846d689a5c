import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { within } from '../../base/process/wait.js';
import { openInBrowser } from './open-browser.js';

const SIGN_IN_MINUTES = 5;

export interface RedirectListener {
  url: string;
  port: number;
  answer(): Promise<URLSearchParams>;
  close(): void;
}

/** Waits on loopback for the browser to come back with `state`. Any other request is turned away. */
export async function listenForRedirect(wantedPort: number, state: string): Promise<RedirectListener> {
  const server = createServer();
  const arrived = new Promise<URLSearchParams>((resolve) => {
    server.on('request', (request, response) => {
      const params = new URLSearchParams(request.url?.split('?')[1]);
      const expected = params.get('state') === state;
      response.writeHead(expected ? 200 : 400, { 'content-type': 'text/plain; charset=utf-8', connection: 'close' });
      if (expected) response.end('You can close this tab and go back to the terminal.', () => resolve(params));
      else response.end('This is not the login that mcp-assay is waiting for.');
    });
  });
  await once(server.listen(wantedPort, '127.0.0.1'), 'listening');
  const { port } = server.address() as AddressInfo;
  return {
    url: `http://127.0.0.1:${port}/callback`,
    port,
    async answer() {
      const params = await within(SIGN_IN_MINUTES * 60_000, arrived);
      if (!params) throw new Error(`nobody logged in within ${SIGN_IN_MINUTES} minutes`);
      return params;
    },
    close() {
      server.close();
      server.closeAllConnections();
    },
  };
}

export function showSignIn(url: URL): void {
  // The server chooses this address, and the system's opener would run a handler for any scheme.
  if (!/^https?:$/.test(url.protocol)) throw new Error('the login address is not an HTTP one');
  process.stderr.write(`\nLog in at ${url.href}\n`);
  openInBrowser(url.href);
}
