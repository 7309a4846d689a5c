import { lookup } from 'node:dns/promises';
import { once } from 'node:events';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import { type AddressInfo, connect, isIP } from 'node:net';
import { join } from 'node:path';
import { Duplex } from 'node:stream';
import { rootCertificates, TLSSocket } from 'node:tls';
import type { EgressPolicy } from '../specs/environment.js';
import { type Brokered, type BrokerRoute, relayRequest } from './broker.js';
import type { Authority } from './certificates.js';
import { type Destination, isLoopback, isPrivateAddress, matchesHost, parseHost } from './hosts.js';
import { type Door, plainDoor, splice } from './sandbox.js';
import { proxyVariables, type Workspace } from './workspace.js';

const TLS_HANDSHAKE = 0x16;
const TRUST_VARIABLES = [
  'NODE_EXTRA_CA_CERTS',
  'SSL_CERT_FILE',
  'REQUESTS_CA_BUNDLE',
  'CURL_CA_BUNDLE',
  'GIT_SSL_CAINFO',
];

export interface EgressOptions {
  policy: EgressPolicy;
  /** Allowed whatever the policy, as are the hosts of the secrets. */
  alsoAllowed: string[];
  secrets: Brokered[];
  onRefused(host: string): void;
}

export interface Egress {
  env: Record<string, string>;
  doors: Door[];
  close(): void;
}

let authority: Promise<Authority> | undefined;
const sharedAuthority = (): Promise<Authority> => {
  authority ??= import('./certificates.js').then(({ Authority }) => new Authority());
  return authority;
};

/** The web proxy of one sandbox. It opens a connection only to a host with a secret, and passes the others through. */
class EgressProxy {
  readonly server = createServer({ requestTimeout: 0 });
  readonly connections = new Set<Duplex>();
  readonly listed: string[];
  private readonly routes = new WeakMap<object, BrokerRoute>();

  constructor(private readonly options: EgressOptions) {
    const { policy, alsoAllowed, secrets } = options;
    this.listed = [...(Array.isArray(policy) ? policy : []), ...alsoAllowed, ...secrets.flatMap(({ hosts }) => hosts)];
    this.server.on('request', (request, response) => void this.answer(request, response));
    this.server.on('connect', async (request: IncomingMessage, socket: Duplex, head: Buffer) => {
      this.track(socket);
      const destination = parseHost(request.url ?? '');
      const route = destination && (await this.routeTo(destination, false));
      if (!route) return void socket.end('HTTP/1.1 403 Refused by the egress policy\r\ncontent-length: 0\r\n\r\n');
      socket.write('HTTP/1.1 200 OK\r\n\r\n');
      socket.unshift(head);
      await this.tunnel(socket, route);
    });
  }

  track(connection: Duplex): void {
    this.connections.add(connection);
    connection.on('error', () => {}).on('close', () => this.connections.delete(connection));
  }

  async tunnel(client: Duplex, route: BrokerRoute): Promise<void> {
    if (!this.options.secrets.some(({ hosts }) => matchesHost(hosts, route)))
      return splice(client, connect({ host: route.address, port: route.port, allowHalfOpen: true }));
    const signer = await sharedAuthority();
    client.once('data', (first: Buffer) => {
      client.pause().unshift(first);
      const secure = first[0] === TLS_HANDSHAKE;
      // A plain stream, so that what was read above is read again.
      const stream = Duplex.from({ readable: client, writable: client }).on('error', () => {});
      const opened = secure
        ? new TLSSocket(stream, { isServer: true, secureContext: signer.contextFor(route.host) })
        : stream;
      this.routes.set(opened, { ...route, secure });
      this.server.emit('connection', opened);
    });
  }

  private async answer(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const { url = '', socket } = request;
    const tunnelled = this.routes.get(socket);
    const address = !tunnelled && /^https?:/.test(url) && URL.canParse(url) ? new URL(url) : null;
    const secure = address?.protocol === 'https:';
    const destination = address && parseHost(`${address.hostname}:${address.port || (secure ? 443 : 80)}`);
    const route = tunnelled ?? (destination && (await this.routeTo(destination, secure)));
    const path = address ? address.pathname + address.search : url;
    if (route && path.startsWith('/')) relayRequest(request, response, path, route, this.options.secrets);
    else response.writeHead(403).end('The egress policy refuses this host.\n');
  }

  private async routeTo(destination: Destination, secure: boolean): Promise<BrokerRoute | null> {
    const { host, port } = destination;
    if (port > 0 && matchesHost(this.listed, destination)) return { host, port, secure, address: host };
    // A public name may point at this machine or its network, so the address that was checked is the one to use.
    const found =
      this.options.policy !== 'allow-all' || port === 0
        ? null
        : isIP(host)
          ? { address: host }
          : await lookup(host).catch(() => null);
    if (found && !isPrivateAddress(found.address)) return { host, port, secure, address: found.address };
    this.options.onRefused(`${host}:${port}`);
    return null;
  }
}

/** Call this before anything runs in the workspace, since it writes there. */
export async function openEgress(options: EgressOptions, workspace: Workspace): Promise<Egress> {
  const proxy = new EgressProxy(options);
  const env: Record<string, string> = { NODE_USE_ENV_PROXY: '1', NODE_NO_WARNINGS: '1' };
  if (options.secrets.length > 0) {
    workspace.writeHome({ '.egress.pem': [(await sharedAuthority()).certificate, ...rootCertificates].join('\n') });
    for (const name of TRUST_VARIABLES) env[name] = join(workspace.home, '.egress.pem');
  }
  await once(proxy.server.listen(0, '127.0.0.1'), 'listening');
  const { port } = proxy.server.address() as AddressInfo;
  // Programs reach 127.0.0.1 without a proxy, so each allowed port there needs a door of its own.
  const local = new Map(
    proxy.listed
      .flatMap((entry) => parseHost(entry) ?? [])
      .filter(({ host, port }) => isLoopback(host) && port >= 1024)
      .map((one) => [one.port, one]),
  );
  const doors = [...local.values()].map(
    ({ host, port }): Door => ({
      address: port,
      accept(connection) {
        proxy.track(connection);
        void proxy.tunnel(connection, { host: '127.0.0.1', port, address: host, secure: false });
      },
    }),
  );
  return {
    env: { ...env, ...proxyVariables(`http://127.0.0.1:${port}`) },
    doors: [plainDoor(port), ...doors],
    close() {
      proxy.server.close();
      proxy.server.closeAllConnections();
      for (const connection of proxy.connections) connection.destroy();
    },
  };
}
