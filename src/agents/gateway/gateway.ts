import { randomUUID } from 'node:crypto';
import type { IncomingHttpHeaders, IncomingMessage, ServerResponse } from 'node:http';
import type { Duplex } from 'node:stream';
import { brotliDecompressSync, unzipSync } from 'node:zlib';
import { isObject, type JsonObject, parseJson } from '../../base/json.js';
import { HttpError, listenOnLoopback, openEventStream, readRequest, sendJson } from '../../base/loopback.js';
import { tokensOf } from './request.js';
import { WIRES } from './wires/index.js';
import type { ModelRequest, ModelTurn, Wire } from './wires/types.js';

const MAX_REQUEST_BYTES = 256 * 2 ** 20;
const DECODERS: Record<string, typeof unzipSync> = { gzip: unzipSync, deflate: unzipSync, br: brotliDecompressSync };
/** Apps shorten a conversation when its usage grows, which would change what is being measured. */
const SMALL_USAGE = { inputTokens: 1, outputTokens: 1 };

export type Model = (request: ModelRequest) => ModelTurn | Promise<ModelTurn>;

export interface Gateway {
  /** The origin. Each API has its usual paths under it. */
  url: string;
  /** The key that an app must send. It is good for this gateway alone. */
  key: string;
  close(): void;
}

/** One request to a model API, with its key checked. */
export interface GatewayCall {
  wire: Wire;
  request: ModelRequest;
  /** Whether it only asks what the request would cost. */
  counts: boolean;
  url: URL;
  headers: IncomingHttpHeaders;
  body: string;
}

async function bodyOf(request: IncomingMessage): Promise<[text: string, value: JsonObject]> {
  const bytes = await readRequest(request, MAX_REQUEST_BYTES);
  const encoding = request.headers['content-encoding'] ?? 'identity';
  const decode = Object.hasOwn(DECODERS, encoding) ? DECODERS[encoding] : undefined;
  if (!decode && encoding !== 'identity') throw new HttpError(415, `The encoding ${encoding} is not supported.`);
  try {
    const text = (decode?.(bytes, { maxOutputLength: MAX_REQUEST_BYTES }) ?? bytes).toString();
    const value = parseJson(text);
    if (isObject(value)) return [text, value];
  } catch {
    // Reported below.
  }
  throw new HttpError(400, 'The body is not a JSON object.');
}

function carriesKey({ headers }: IncomingMessage, url: URL, key: string): boolean {
  const given = [
    headers.authorization?.replace(/^Bearer /i, ''),
    headers['x-api-key'],
    headers['x-goog-api-key'],
    url.searchParams.get('key'),
  ];
  return given.includes(key);
}

function speak(wire: Wire, request: ModelRequest, turn: ModelTurn, response: ServerResponse): void {
  const { text = '', calls = [], usage = SMALL_USAGE } = turn;
  const speech = { id: randomUUID().replaceAll('-', '').slice(0, 20), model: request.model, text, calls, usage };
  if (request.stream) {
    openEventStream(response);
    response.end(wire.events(speech).join(''));
  } else {
    sendJson(response, 200, wire.body(speech));
  }
}

const refuseWith =
  (status: string) =>
  (_request: IncomingMessage, socket: Duplex): void => {
    socket.on('error', () => {}).end(`HTTP/1.1 ${status}\r\ncontent-length: 0\r\n\r\n`);
  };

/** Stands in for the four model APIs, and hands each request to `model`. */
export function startGateway(model: Model): Promise<Gateway> {
  return openGateway(async ({ wire, request, counts }, response) => {
    if (counts) sendJson(response, 200, wire.counting?.body(tokensOf(request)));
    else speak(wire, request, await model(request), response);
  });
}

/** Listens on loopback for the requests of the four model APIs. */
export async function openGateway(
  handle: (call: GatewayCall, response: ServerResponse) => Promise<void>,
): Promise<Gateway> {
  const key = `mcp-assay-${randomUUID()}`;
  const { origin, server, close } = await listenOnLoopback(async (incoming, response) => {
    const url = new URL(incoming.url ?? '', origin);
    const { pathname } = url;
    const wire = Object.values(WIRES).find(
      ({ path, counting }) => path.test(pathname) || counting?.path.test(pathname),
    );
    if (!wire || incoming.method !== 'POST') throw new HttpError(404, 'The gateway does not serve this.');
    if (!carriesKey(incoming, url, key)) throw new HttpError(401, 'That is not the key of this gateway.');
    const [body, value] = await bodyOf(incoming);
    const request = { wire: wire.name, ...wire.parse(value, pathname) };
    await handle(
      { wire, request, url, body, headers: incoming.headers, counts: wire.counting?.path.test(pathname) ?? false },
      response,
    );
  });
  // On a 426, a client that prefers a WebSocket goes over to HTTP at once.
  server.on('upgrade', refuseWith('426 Upgrade Required'));
  // Apps are given the gateway as their web proxy too, so that they reach nothing else.
  server.on('connect', refuseWith('403 Forbidden'));
  return { url: origin, key, close };
}
