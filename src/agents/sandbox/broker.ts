import { request as httpRequest, type IncomingHttpHeaders, type IncomingMessage, type ServerResponse } from 'node:http';
import { request as httpsRequest } from 'node:https';
import { isIP } from 'node:net';
import { PassThrough, pipeline, type Transform } from 'node:stream';
import { createBrotliDecompress, createUnzip } from 'node:zlib';
import { messageOf } from '../../base/errors.js';
import { mapStrings } from '../../base/json.js';
import { type Swap, spellingsOf, swapAll, swapStream } from '../../base/secrets/swap.js';
import { type Destination, isLoopback, matchesHost } from './hosts.js';

/** A secret of which a sandbox holds only the placeholder. */
export interface Brokered {
  placeholder: string;
  value: string;
  hosts: string[];
}

export interface BrokerRoute extends Destination {
  /** The address that the policy was checked against. */
  address: string;
  secure: boolean;
}

const DECODERS: Record<string, () => Transform> = {
  identity: () => new PassThrough(),
  gzip: createUnzip,
  deflate: createUnzip,
  br: createBrotliDecompress,
};
const base64 = (text: string): string => Buffer.from(text).toString('base64');

function headersOut({ headers }: IncomingMessage, route: BrokerRoute, swaps: Swap[]): IncomingHttpHeaders {
  const { 'proxy-connection': _, 'proxy-authorization': __, connection, upgrade, trailer, ...kept } = headers;
  const name = isIP(route.host) === 6 ? `[${route.host}]` : route.host;
  // Another Host could lead a shared front end to hand the secret to someone else.
  const host = route.port === (route.secure ? 443 : 80) ? name : `${name}:${route.port}`;
  if (swaps.length === 0) return { ...kept, host };
  const fill = (text: string): string =>
    swapAll(text, swaps).replace(
      /^(Basic )(\S+)$/i,
      (_all, scheme, pair) => scheme + base64(swapAll(Buffer.from(pair, 'base64').toString(), swaps)),
    );
  // An echo that is compressed, or fetched in ranges, could not be found.
  const { range, ...filled } = mapStrings(kept, fill, (key) => key);
  return { ...filled, host, 'accept-encoding': 'identity' };
}

function passBack(response: IncomingMessage, outgoing: ServerResponse, echoes: Swap[]): void {
  const { trailer, connection, 'transfer-encoding': _, ...headers } = response.headers;
  const status = response.statusCode ?? 502;
  const { 'content-length': __, 'content-encoding': encoding = 'identity', ...kept } = headers;
  const decode = Object.hasOwn(DECODERS, encoding) ? DECODERS[encoding] : undefined;
  if (echoes.length === 0) pipeline(response, outgoing.writeHead(status, headers), () => {});
  else if (!decode) throw new Error(`its answer is encoded as ${encoding}, in which a secret cannot be masked`);
  else {
    outgoing
      .writeHead(
        status,
        mapStrings(
          kept,
          (text) => swapAll(text, echoes),
          (key) => key,
        ),
      )
      .flushHeaders();
    pipeline(response, decode(), swapStream(echoes), outgoing, () => {});
  }
}

/** Sends one request on with the real values for its host, and turns any echo of them back into placeholders. */
export function relayRequest(
  incoming: IncomingMessage,
  outgoing: ServerResponse,
  path: string,
  route: BrokerRoute,
  secrets: Brokered[],
): void {
  const own = secrets.filter(({ hosts }) => matchesHost(hosts, route));
  const sendable = route.secure || isLoopback(route.host) ? own : [];
  const headers = headersOut(
    incoming,
    route,
    sendable.map(({ placeholder, value }) => [placeholder, value]),
  );
  const echoes = own.flatMap(({ placeholder, value }): Swap[] =>
    spellingsOf(value).map((spelling) => [spelling, placeholder]),
  );
  if (
    headers.authorization &&
    headers.authorization !== incoming.headers.authorization &&
    /^Basic /i.test(headers.authorization)
  )
    echoes.unshift([headers.authorization.slice(6), incoming.headers.authorization?.slice(6) ?? '']);
  const filled = swapAll(
    path,
    sendable.map(({ placeholder, value }) => [placeholder, encodeURIComponent(value)]),
  );
  const fail = (error: unknown): void => {
    if (outgoing.headersSent) outgoing.destroy();
    else
      outgoing
        .writeHead(502, 'Bad Gateway')
        .end(swapAll(`mcp-assay could not reach ${route.host}: ${messageOf(error)}\n`, echoes));
  };

  const servername = isIP(route.host) ? undefined : route.host;
  const options = {
    host: route.address,
    port: route.port,
    servername,
    method: incoming.method,
    path: filled,
    headers,
    agent: false,
  };
  try {
    const request = (route.secure ? httpsRequest : httpRequest)(options, (response) => {
      try {
        passBack(response, outgoing, echoes);
      } catch (error) {
        fail(error);
      }
    });
    outgoing.on('close', () => request.destroy());
    incoming.pipe(request.on('error', fail));
  } catch (error) {
    fail(error);
  }
}
