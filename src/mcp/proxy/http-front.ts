import { randomUUID } from 'node:crypto';
import type { IncomingMessage, ServerResponse } from 'node:http';
import { isObject, type Json, type JsonObject, objectOr, parseJson } from '../../base/json.js';
import { HttpError, listenOnLoopback, openEventStream, readRequest, sendJson, sseEvent } from '../../base/loopback.js';
import { MAX_MESSAGE_BYTES } from '../client/transport.js';
import { INVALID_REQUEST, PARSE_ERROR } from '../protocol/error-codes.js';
import { HANDSHAKE_VERSIONS, STATELESS_VERSION, statelessVersionOf } from '../protocol/versions.js';
import { type ChannelKind, HttpChannel } from './http-channel.js';
import { errorReply, isRequest, oneLine } from './messages.js';
import type { ProxyOptions } from './relay.js';
import { statelessRefusal } from './stateless-checks.js';

/** Each session of a stdio server is a process, and many clients never end theirs. The longest unused makes room. */
const MAX_SESSIONS = 32;
/** Some stdio servers never answer a method that they do not know, which an HTTP client takes for an outage. */
const DISCOVER_PATIENCE_MS = 8000;
const STATELESS = 'stateless';

export interface HttpFront {
  /** Streamable HTTP, in both protocol eras. */
  url: string;
  /** The older HTTP+SSE transport. */
  sseUrl: string;
  close(): Promise<void>;
}

class Sessions {
  private readonly channels = new Map<string, HttpChannel>();

  constructor(private readonly options: ProxyOptions) {}

  open(id: string, kind: ChannelKind): HttpChannel {
    const oldest = [...this.channels].find(([key]) => key !== STATELESS);
    if (oldest && this.channels.size >= MAX_SESSIONS) void this.end(oldest[0]);
    const channel = new HttpChannel(this.options, kind, () => {
      if (this.channels.get(id) === channel) this.channels.delete(id);
    });
    this.channels.set(id, channel);
    return channel;
  }

  stateless(): HttpChannel {
    return this.channels.get(STATELESS) ?? this.open(STATELESS, 'shared');
  }

  /** The input schema of a call's tool, as the stateless clients were last shown it. */
  schemaFor({ method, params }: JsonObject): JsonObject | undefined {
    return method === 'tools/call' ? this.channels.get(STATELESS)?.listed.get(objectOr(params).name) : undefined;
  }

  find(id: unknown): HttpChannel {
    if (typeof id !== 'string' || id === STATELESS)
      throw new HttpError(400, 'Send initialize first, and then its session ID.');
    const channel = this.channels.get(id);
    if (!channel) throw new HttpError(404, 'That session has ended. Send initialize again.');
    this.channels.delete(id);
    this.channels.set(id, channel);
    return channel;
  }

  async end(id: string): Promise<void> {
    const channel = this.channels.get(id);
    this.channels.delete(id);
    await channel?.relay.close();
  }

  async endAll(): Promise<void> {
    await Promise.all([...this.channels.keys()].map((id) => this.end(id)));
  }
}

function postStateless(sessions: Sessions, text: string, message: JsonObject, response: ServerResponse): void {
  // All clients share the server, so one must not cancel a request by its ID. Hanging up does that.
  if (message.method === 'notifications/cancelled') return void response.writeHead(202).end();
  const refusal = isRequest(message) && statelessRefusal(response.req.headers, message, sessions.schemaFor(message));
  if (refusal) return void sendJson(response, 400, refusal);
  const channel = sessions.stateless();
  channel.post(text, message, response);
  if (message.method !== 'server/discover') return;
  const timer = setTimeout(() => channel.giveUpOn(response, 'The server did not answer.'), DISCOVER_PATIENCE_MS);
  response.on('close', () => clearTimeout(timer));
}

/** 2025-03-26 has batches. */
async function readPosted(request: IncomingMessage, response: ServerResponse): Promise<[string, Json] | null> {
  const text = oneLine((await readRequest(request, MAX_MESSAGE_BYTES)).toString());
  const value = parseJson(text);
  if (isObject(value) || (Array.isArray(value) && value.length > 0 && value.every(isObject))) return [text, value];
  sendJson(
    response,
    400,
    errorReply(null, value === undefined ? PARSE_ERROR : INVALID_REQUEST, 'Post a JSON-RPC message.'),
  );
  return null;
}

function sessionOf(sessions: Sessions, { headers }: IncomingMessage): HttpChannel {
  const channel = sessions.find(headers['mcp-session-id']);
  const version = headers['mcp-protocol-version'];
  if (version !== undefined && ![channel.version, STATELESS_VERSION, ...HANDSHAKE_VERSIONS].includes(version))
    throw new HttpError(400, 'MCP-Protocol-Version names an unknown revision. Send the one that initialize gave.');
  return channel;
}

async function serveStreamable(sessions: Sessions, request: IncomingMessage, response: ServerResponse): Promise<void> {
  const sessionId = request.headers['mcp-session-id'];
  if (request.method !== 'POST') {
    if (!sessionId || !['GET', 'DELETE'].includes(request.method ?? ''))
      throw new HttpError(405, 'Post MCP messages here.');
    const channel = sessionOf(sessions, request);
    if (request.method === 'GET') return channel.listen(response);
    response.writeHead(200).end();
    return sessions.end(String(sessionId));
  }
  const [text, value] = (await readPosted(request, response)) ?? [];
  if (!text || !value) return;
  const { method, params } = objectOr(value);
  const isStateless =
    statelessVersionOf(params) ||
    (!sessionId && method !== 'initialize' && request.headers['mcp-protocol-version'] === STATELESS_VERSION);
  if (isStateless && isObject(value)) return postStateless(sessions, text, value, response);
  if (method !== 'initialize') return sessionOf(sessions, request).post(text, value, response);
  const id = randomUUID();
  response.setHeader('mcp-session-id', id);
  sessions.open(id, 'session').post(text, value, response);
}

async function serveSse(
  sessions: Sessions,
  url: URL,
  request: IncomingMessage,
  response: ServerResponse,
): Promise<void> {
  if (request.method === 'GET') {
    const id = randomUUID();
    openEventStream(response);
    response.write(sseEvent(`${url.pathname}?session=${id}`, 'endpoint'));
    response.on('close', () => void sessions.end(id));
    return sessions.open(id, 'sse').listen(response);
  }
  const id = url.searchParams.get('session');
  if (request.method !== 'POST' || id === null) throw new HttpError(405, 'Open the event stream first.');
  const [text] = (await readPosted(request, response)) ?? [];
  if (!text) return;
  sessions.find(id).relay.receive(text);
  response.writeHead(202).end();
}

/** Serves the proxy on loopback. An unguessable `prefix` keeps out other programs of this machine. */
export async function serveHttp(options: ProxyOptions, { port = 0, prefix = '' } = {}): Promise<HttpFront> {
  const sessions = new Sessions(options);
  const { origin, close } = await listenOnLoopback((request, response) => {
    const url = new URL(request.url ?? '', origin);
    if (url.pathname === `${prefix}/mcp`) return serveStreamable(sessions, request, response);
    if (url.pathname === `${prefix}/sse`) return serveSse(sessions, url, request, response);
    throw new HttpError(404, 'MCP is served at /mcp.');
  }, port);
  return {
    url: `${origin}${prefix}/mcp`,
    sseUrl: `${origin}${prefix}/sse`,
    async close() {
      await sessions.endAll();
      close();
    },
  };
}
