import { randomUUID } from 'node:crypto';
import type { ServerResponse } from 'node:http';
import { arrayOr, type Json, type JsonObject, objectOr } from '../../base/json.js';
import { openEventStream, sseEvent } from '../../base/loopback.js';
import {
  HEADER_MISMATCH,
  INTERNAL_ERROR,
  METHOD_NOT_FOUND,
  MISSING_CLIENT_CAPABILITY,
  UNSUPPORTED_VERSION,
} from '../protocol/error-codes.js';
import { answeredId } from '../protocol/lenient-json.js';
import { statelessVersionOf } from '../protocol/versions.js';
import { identifiersOf, progressTokenOf, subscriptionOf, underAlias, withoutAlias } from './aliases.js';
import { Backlog, UNREAD_BY_APP } from './backlog.js';
import { HeldMessages } from './held-messages.js';
import { errorReply, idKey, isReply, isRequest, messagesIn, noReplyError } from './messages.js';
import { type ProxyOptions, Relay } from './relay.js';

/** An app's HTTP client may give up on a silent response. Node's does after 300 seconds. */
const KEEP_ALIVE_MS = 30_000;
/** The stateless revision gives these errors an HTTP status too. */
const STATUSES: Record<number, number> = {
  [METHOD_NOT_FOUND]: 404,
  [HEADER_MISMATCH]: 400,
  [MISSING_CLIENT_CAPABILITY]: 400,
  [UNSUPPORTED_VERSION]: 400,
};

/** A `shared` channel carries the stateless requests of every client. An `sse` one sends all on its stream. */
export type ChannelKind = 'session' | 'shared' | 'sse';

interface Waiter {
  request: JsonObject;
  /** The request as the server got it. */
  sent: JsonObject;
  response: ServerResponse;
}

function httpStatusFor({ method, params }: JsonObject, { error }: JsonObject): number {
  if (!error || !statelessVersionOf(params)) return 200;
  // On a 400 that names no revision, a client goes on to try `initialize`.
  return method === 'server/discover' ? 400 : (STATUSES[Number(objectOr(error).code)] ?? 200);
}

/** One relay, with its messages sorted into the HTTP responses that wait for them. */
export class HttpChannel {
  readonly relay: Relay;
  /** The revision that the server chose in the handshake. */
  version: Json | undefined;
  /** By name, the input schemas that have passed by. */
  readonly listed: Map<unknown, JsonObject> = new Map();
  /** By the ID that the server was sent. */
  private readonly waiters = new Map<string, Waiter>();
  /** The names of unanswered requests. The server may still use those of one that was cancelled. */
  private readonly taken = new Set<string>();
  private stream: ServerResponse | null = null;
  private readonly held = new HeldMessages();
  /** A session that has lost messages cannot go on. Stateless clients lose only the response that was not read. */
  private readonly backlog = new Backlog(() =>
    this.kind === 'shared' ? this.relay.report(UNREAD_BY_APP) : this.relay.lose(UNREAD_BY_APP),
  );

  constructor(
    options: ProxyOptions,
    private readonly kind: ChannelKind,
    onEnd: () => void,
  ) {
    const keepAlive = setInterval(() => this.keepAlive(), KEEP_ALIVE_MS).unref();
    this.relay = new Relay(options, {
      write: (text, value) => {
        if (value === undefined) this.refuseUnreadable(text);
        for (const message of messagesIn(value))
          this.route(message === value ? text : JSON.stringify(message), message);
      },
      end: () => {
        clearInterval(keepAlive);
        for (const key of this.waiters.keys()) this.fail(key, 'The server went away.');
        this.stream?.end();
        this.stream = null;
        onEnd();
      },
    });
  }

  /** Takes one message or a batch. The replies to a batch share an event stream. */
  post(text: string, value: Json, response: ServerResponse): void {
    const messages = messagesIn(value);
    if (!messages.some(isRequest)) response.writeHead(202).end();
    else if (Array.isArray(value)) openEventStream(response);
    const outgoing = messages.map((message) => (isRequest(message) ? this.expect(message, response) : message));
    response.on('close', () => {
      for (const [key, waiter] of this.waiters) if (waiter.response === response) this.abandon(key, waiter);
    });
    for (const message of outgoing) {
      this.relay.receive(message === value ? text : JSON.stringify(message));
      this.dropCancelled(message);
    }
  }

  /** Makes `response` the stream for all that no posted request waits for. */
  listen(response: ServerResponse): void {
    this.stream?.end();
    this.stream = response;
    response.on('close', () => {
      if (this.stream === response) this.stream = null;
    });
    if (!response.headersSent) openEventStream(response);
    for (const text of this.held.takeAll()) this.write(response, sseEvent(text, 'message'));
  }

  /** Answers in the server's place the request that `response` waits for. */
  giveUpOn(response: ServerResponse, reason: string): void {
    for (const [key, waiter] of this.waiters) if (waiter.response === response) this.fail(key, reason);
  }

  private expect(request: JsonObject, response: ServerResponse): JsonObject {
    const names = this.kind === 'shared' ? identifiersOf(request) : [];
    const clashes = this.waiters.has(idKey(request.id)) || names.some((name) => this.taken.has(name));
    const sent = clashes ? underAlias(request, randomUUID()) : request;
    if (!clashes) for (const name of names) this.taken.add(name);
    this.waiters.set(idKey(sent.id), { request, sent, response });
    return sent;
  }

  /** Only the stateless revision takes hanging up for cancelling. */
  private abandon(key: string, { sent }: Waiter): void {
    this.waiters.delete(key);
    const cancellation = { jsonrpc: '2.0', method: 'notifications/cancelled', params: { requestId: sent.id } };
    if (this.kind === 'shared') this.relay.receive(JSON.stringify(cancellation));
  }

  private fail(key: string, reason: string): void {
    const waiter = this.waiters.get(key);
    const reply = errorReply(waiter?.request.id, INTERNAL_ERROR, reason);
    if (waiter) this.conclude(waiter, JSON.stringify(reply), reply);
  }

  /** The request would wait for ever, since a text that is not JSON cannot be sorted into its response. */
  private refuseUnreadable(text: string): void {
    const id = answeredId(text);
    if (id === undefined) return;
    const reply = noReplyError(id, "the server's is not JSON, or is nested too deeply.");
    this.route(JSON.stringify(reply), reply);
  }

  /** The server owes a cancelled request no reply. */
  private dropCancelled({ method, params }: JsonObject): void {
    const key = idKey(objectOr(params).requestId);
    const waiter = method === 'notifications/cancelled' && this.kind === 'session' && this.waiters.get(key);
    if (!waiter) return;
    this.waiters.delete(key);
    if (!waiter.response.headersSent) openEventStream(waiter.response);
    this.endIfDone(waiter.response);
  }

  private route(text: string, message: JsonObject): void {
    if (message.method === 'notifications/tools/list_changed') this.listed.clear();
    const waiter = this.waiterFor(message);
    if (waiter) this.routeRelated(waiter, text, message);
    else this.routeUnrelated(text, message);
  }

  private routeRelated(waiter: Waiter, text: string, message: JsonObject): void {
    const { request, sent, response } = waiter;
    const isAsAsked = sent === request && (!isReply(message) || message.id === request.id);
    const body = isAsAsked ? text : JSON.stringify(withoutAlias(message, request));
    if (isReply(message)) for (const name of identifiersOf(sent)) this.taken.delete(name);
    if (isReply(message) || message.method === 'notifications/cancelled') this.conclude(waiter, body, message);
    else this.write(response, sseEvent(body, 'message'));
  }

  private waiterFor(message: JsonObject): Waiter | undefined {
    if (isReply(message)) return this.waiters.get(idKey(message.id));
    const { progressToken, requestId } = objectOr(message.params);
    if (message.method === 'notifications/progress' && progressToken !== undefined)
      return [...this.waiters.values()].find(({ sent }) => progressTokenOf(sent) === progressToken);
    // This is how a stateless server ends a subscription. Any other cancels a request of its own.
    if (message.method === 'notifications/cancelled')
      return this.kind === 'shared' ? this.waiters.get(idKey(requestId)) : undefined;
    const subscription = subscriptionOf(message.params);
    return subscription === undefined ? undefined : this.waiters.get(idKey(subscription));
  }

  private routeUnrelated(text: string, message: JsonObject): void {
    // Streamable HTTP forbids a reply on any stream but its request's.
    if (isReply(message) && this.kind !== 'sse') return;
    const outlet = this.kind === 'shared' ? this.soleCaller(message) : (this.stream ?? this.latestCaller());
    if (outlet) this.write(outlet, sseEvent(text, 'message'));
    else if (this.kind !== 'shared') this.held.add(text);
  }

  private latestCaller(): ServerResponse | undefined {
    return [...this.waiters.values()].at(-1)?.response;
  }

  /** A guess between two requests could hand one client's message to another. */
  private soleCaller({ method, params }: JsonObject): ServerResponse | undefined {
    const namesAnother =
      method === 'notifications/progress' ||
      method === 'notifications/cancelled' ||
      subscriptionOf(params) !== undefined;
    const callers = [...this.waiters.values()].filter(({ request }) => request.method !== 'subscriptions/listen');
    return namesAnother || callers.length > 1 ? undefined : callers[0]?.response;
  }

  /** Sends the last message about a request. */
  private conclude({ request, sent, response }: Waiter, body: string, message: JsonObject): void {
    this.waiters.delete(idKey(sent.id));
    if (request.method === 'initialize') this.version = objectOr(message.result).protocolVersion;
    if (request.method === 'initialize' && message.error && !response.headersSent)
      response.removeHeader('mcp-session-id');
    for (const { name, inputSchema } of request.method === 'tools/list'
      ? arrayOr(objectOr(message.result).tools).map(objectOr)
      : [])
      this.listed.set(name, objectOr(inputSchema));
    const isAlone = !response.headersSent && isReply(message);
    if (isAlone)
      response.writeHead(httpStatusFor(request, message), {
        'content-type': 'application/json',
        'content-length': Buffer.byteLength(body),
      });
    this.write(response, isAlone ? body : sseEvent(body, 'message'));
    this.endIfDone(response);
  }

  private endIfDone(response: ServerResponse): void {
    if (![...this.waiters.values()].some((waiter) => waiter.response === response)) response.end();
  }

  private keepAlive(): void {
    const open = new Set([this.stream, ...[...this.waiters.values()].map(({ response }) => response)]);
    for (const response of open) if (response) this.write(response, ':\n\n');
  }

  private write(response: ServerResponse, text: string): void {
    if (!response.headersSent) openEventStream(response);
    this.backlog.write(response, text);
  }
}
