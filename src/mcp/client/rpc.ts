import {
  isObject,
  isTooDeep,
  type Json,
  type JsonObject,
  MAX_JSON_DEPTH,
  objectOr,
  parseAnyDepth,
} from '../../base/json.js';
import { within } from '../../base/process/wait.js';
import { METHOD_NOT_FOUND } from '../protocol/error-codes.js';
import { gluedStart, parseAsFinite } from '../protocol/lenient-json.js';
import type { HttpFailure, Reply } from '../protocol/types.js';
import type { Answerer } from './client-input.js';
import { FloodMeter } from './flood.js';
import type { Transport, TransportFactory } from './transport.js';
import type { WireWatch } from './wire-watch.js';

const ENVELOPE_KEYS = ['jsonrpc', 'id', 'result', 'error'];
/** `initialize` must not be cancelled, and a server that ignores the other two has nothing to stop. */
const NEVER_CANCELLED = ['initialize', 'server/discover', 'ping'];
const CANCEL_SECONDS = 1;
/** Progress starts the wait again, up to this many timeouts in all. */
const MAX_TIMEOUTS = 10;

export interface RpcObserver {
  onStrayOutput(line: string): void;
  /** A notification that is no progress of a request. */
  onNotice(method: string): void;
  answer: Answerer;
  watch: WireWatch;
}

interface Waiting {
  method: string;
  settle(reply: Reply): void;
  /** When it was sent, or when the server last reported progress on it. */
  heardAt: number;
}

/** A JSON-RPC client that never throws and never discards: every request ends in a `Reply`. */
export class RpcClient {
  readonly transport: Transport;
  /** Sent with every message over HTTP. */
  headers: Record<string, string> = {};
  /** In the stateless era a client sends no responses, and over HTTP it cancels by hanging up. */
  stateless = false;
  private readonly flood = new FloodMeter();
  private readonly waiting = new Map<string, Waiting>();
  private subscription: { id: number; sending: AbortController } | null = null;
  private ended: Reply | null = null;
  private nextId = 1;

  constructor(
    createTransport: TransportFactory,
    private readonly observer: RpcObserver,
  ) {
    this.transport = createTransport({
      onText: (text, failure, isGarbled) => this.receive(text, failure, isGarbled),
      onEnd: (reply) => this.end(reply),
    });
  }

  async request(
    method: string,
    params: JsonObject,
    seconds: number,
    headers: Record<string, string> = {},
  ): Promise<Reply> {
    if (this.ended) return this.ended;
    const id = this.nextId++;
    const sending = new AbortController();
    const sent =
      method === 'tools/call' ? { ...params, _meta: { ...objectOr(params._meta), progressToken: id } } : params;
    const reply = new Promise<Reply>((settle) => {
      this.observer.watch.sent({ id, method });
      this.waiting.set(String(id), { method, settle, heardAt: performance.now() });
      const options = { signal: sending.signal, headers: { ...this.headers, ...headers } };
      this.transport
        .send({ jsonrpc: '2.0', id, method, params: sent }, options)
        .then((failure) => failure && settle(failure));
    });
    const settled = await this.waitFor(String(id), reply, seconds);
    this.waiting.delete(String(id));
    if (this.transport.kind !== 'stdio') sending.abort();
    if (settled.kind !== 'timeout') return settled;
    this.observer.watch.noteTimeout();
    if (!NEVER_CANCELLED.includes(method) && !(this.stateless && this.transport.kind === 'http')) {
      const cancel = { method: 'notifications/cancelled', params: { requestId: id, reason: 'Timed out' } };
      await within(CANCEL_SECONDS * 1000, this.post(cancel, CANCEL_SECONDS));
    }
    return settled;
  }

  private async waitFor(id: string, reply: Promise<Reply>, seconds: number): Promise<Reply> {
    const ceiling = performance.now() + seconds * 1000 * MAX_TIMEOUTS;
    for (;;) {
      const heardAt = this.waiting.get(id)?.heardAt ?? 0;
      const settled = await within(Math.max(0, Math.min(heardAt + seconds * 1000, ceiling) - performance.now()), reply);
      if (settled) return settled;
      if (heardAt + seconds * 1000 > ceiling) return { kind: 'timeout', seconds, progressing: true };
      if (this.waiting.get(id)?.heardAt === heardAt) return { kind: 'timeout', seconds };
    }
  }

  /** Sends a request that stays open, and on which notifications come, until `unsubscribe`. */
  subscribe(method: string, params: JsonObject, headers: Record<string, string>): void {
    const [id, sending] = [this.nextId++, new AbortController()];
    this.subscription = { id, sending };
    this.observer.watch.sent({ id, method });
    void this.transport.send({ jsonrpc: '2.0', id, method, params }, { signal: sending.signal, headers });
  }

  unsubscribe(): void {
    const { subscription } = this;
    this.subscription = null;
    subscription?.sending.abort();
    if (subscription && this.transport.kind === 'stdio')
      void this.post({ method: 'notifications/cancelled', params: { requestId: subscription.id } });
  }

  /** Sends a notification, or the answer to a request of the server's. */
  async post(message: JsonObject, seconds = 5): Promise<void> {
    const options = { signal: AbortSignal.timeout(Math.ceil(seconds * 1000)), headers: this.headers };
    this.observer.watch.sent(message);
    await this.transport.send({ jsonrpc: '2.0', ...message }, options);
  }

  private end(reply: Reply): void {
    this.ended ??= reply;
    for (const { settle } of this.waiting.values()) settle(reply);
  }

  private receive(text: string, failure?: HttpFailure, isGarbled = false): void {
    if (this.ended) return;
    const flood = this.flood.count('notifications or stray lines');
    if (flood) this.end(flood);
    else this.read(text, failure, isGarbled ? 'is not UTF-8' : undefined);
  }

  private answer(id: string | number, method: string, params: JsonObject): void {
    const flood = this.flood.count('requests');
    if (flood) this.end(flood);
    if (this.ended || this.stateless) return;
    const result = method === 'ping' ? {} : this.observer.answer(method, params);
    const refusal = { error: { code: METHOD_NOT_FOUND, message: 'Method not found' } };
    void this.post({ id, ...(result ? { result } : refusal) });
  }

  private notice(method: string, { progressToken }: JsonObject): void {
    const request =
      method === 'notifications/progress' &&
      typeof progressToken !== 'object' &&
      this.waiting.get(String(progressToken));
    if (request) request.heardAt = performance.now();
    else this.observer.onNotice(method);
  }

  private read(text: string, failure?: HttpFailure, fault?: string): void {
    const messages = [parseAnyDepth(text)].flat();
    if (messages.length > 0 && messages.every((message) => this.dispatch(message, fault, failure))) return;
    if (this.dispatch(parseAsFinite(text), 'holds NaN or Infinity, which is not JSON')) return;
    if (this.transport.kind !== 'stdio') return;
    const start = gluedStart(text);
    const recovered = start > 0 && this.dispatch(parseAnyDepth(text.slice(start)));
    this.observer.onStrayOutput(recovered ? text.slice(0, start) : text);
  }

  /** Whether the value was a JSON-RPC message at all. */
  private dispatch(message: Json | undefined, knownFault?: string, failure?: HttpFailure): boolean {
    if (!isObject(message)) return false;
    if (message.jsonrpc === '2.0' && !isTooDeep(message.params ?? message.error ?? null))
      this.observer.watch.received(message);
    // The server numbers its own requests, so only `method` tells them from replies.
    if (typeof message.method === 'string') {
      if (message.jsonrpc !== '2.0') return false;
      const { id } = message;
      if (typeof id === 'string' || typeof id === 'number') this.answer(id, message.method, objectOr(message.params));
      else this.notice(message.method, objectOr(message.params));
      return true;
    }
    const request = typeof message.id === 'object' ? undefined : this.waiting.get(String(message.id));
    const isReply = message.jsonrpc === '2.0' || 'result' in message || 'error' in message;
    if (!request || !isReply) return message.jsonrpc === '2.0';
    const fault = knownFault ?? envelopeFault(message);
    // A ping only asks whether the server is alive, so its form is not held against it.
    if (fault && request.method !== 'ping') this.observer.watch.noteMalformed(request.method, fault);
    this.flood.reset();
    const reply = replyOf(message);
    request.settle(reply.kind === 'error' ? { ...reply, ...failure } : reply);
    return true;
  }
}

export function replyOf(message: JsonObject): Reply {
  if (isTooDeep(message))
    return { kind: 'oversized', detail: `a message nested more than ${MAX_JSON_DEPTH} levels deep` };
  return message.error ? { kind: 'error', error: message.error } : { kind: 'result', result: message.result ?? null };
}

function envelopeFault(message: JsonObject): string | null {
  const { jsonrpc, id, error, result } = message;
  if (jsonrpc !== '2.0') return 'lacks "jsonrpc": "2.0"';
  if (typeof id !== 'number') return 'turns the numeric id into a string';
  if (error !== undefined && result !== undefined) return 'has both a result and an error';
  const extra = Object.keys(message).find((key) => !ENVELOPE_KEYS.includes(key));
  if (extra) return `has the unknown key "${extra}" beside its result`;
  if (error === undefined) return isObject(result) ? null : 'has a result that is not an object';
  const wellFormed = isObject(error) && Number.isInteger(error.code) && typeof error.message === 'string';
  return wellFormed ? null : 'has an error without a whole-number code and a message';
}
