import { AssayError, messageOf } from '../../base/errors.js';
import { isObject, type Json, type JsonObject, objectOr, parseJson, stringOr, textOf } from '../../base/json.js';
import type { Secrets } from '../../base/secrets/secrets.js';
import { excerpt } from '../../base/text.js';
import type { HttpEndpoint } from '../client/http-endpoint.js';
import { mayBeSse, SseTransport } from '../client/sse.js';
import { StreamableHttpTransport } from '../client/streamable-http.js';
import type { SendOptions, TransportEvents } from '../client/transport.js';
import { readReply, statusOf } from '../protocol/reply.js';
import type { Reply } from '../protocol/types.js';
import { statelessHeaders, statelessVersionOf, versionHeader } from '../protocol/versions.js';
import type { UrlTarget } from '../target/target.js';
import type { Link } from './link.js';
import { idKey, isReply, isRequest, messagesIn, noReplyError, oneLine } from './messages.js';

interface LinkOptions {
  endpoint: HttpEndpoint;
  /** Without one, streamable HTTP is tried first. */
  transport: UrlTarget['transport'];
  secrets: Secrets;
  timeoutSeconds: number;
}

/** Adds what HTTP asks for beside a message: credentials, the session, and the headers of its protocol era. */
export class HttpLink implements Link {
  readonly needsSchemas = true;
  private transport: StreamableHttpTransport | SseTransport;
  private readonly waiting = new Map<string, { method: Json | undefined; sending: AbortController }>();
  private readonly inner: TransportEvents;
  private handshakeHeaders: Record<string, string> = {};
  private greeted = false;
  private closed = false;

  constructor(
    private readonly destination: LinkOptions,
    private readonly events: TransportEvents,
  ) {
    this.inner = { onText: (text) => this.receive(text), onEnd: (reply) => events.onEnd(reply) };
    this.transport = new (destination.transport === 'sse' ? SseTransport : StreamableHttpTransport)(
      destination.endpoint,
      this.inner,
    );
  }

  async send(text: string, value: Json | undefined, inputSchema?: JsonObject): Promise<void> {
    for (const message of messagesIn(value)) {
      const delivery = this.deliver(message === value ? text : JSON.stringify(message), message, inputSchema);
      // Requests run side by side. The handshake gives the session, and a notification must not be overtaken.
      if (!isRequest(message) || message.method === 'initialize') await delivery;
    }
  }

  async close(): Promise<void> {
    this.closed = true;
    for (const key of this.waiting.keys()) this.settle(key);
    await this.transport.close();
  }

  abort(): Promise<void> {
    return this.close();
  }

  private async deliver(text: string, message: JsonObject, inputSchema?: JsonObject): Promise<void> {
    const { id, method } = message;
    const params = objectOr(message.params);
    const headers = statelessVersionOf(params)
      ? statelessHeaders(textOf(method), params, inputSchema)
      : this.handshakeHeaders;
    if (!isRequest(message)) {
      if (method === 'notifications/cancelled') {
        this.settle(idKey(params.requestId));
        // With no handshake, hanging up is all there is to cancelling.
        if (!this.greeted) return;
      }
      await this.post(message, {
        text,
        headers,
        signal: AbortSignal.timeout(Math.ceil(this.destination.timeoutSeconds * 1000)),
      });
      const { transport } = this;
      if (method === 'notifications/initialized' && transport.kind === 'http' && !this.closed) void transport.listen();
      return;
    }
    const sending = new AbortController();
    this.waiting.set(idKey(id), { method, sending });
    const failure = await this.post(message, { text, headers, signal: sending.signal });
    if (failure && !sending.signal.aborted) this.receive(JSON.stringify(this.replyForFailure(id, failure)));
  }

  private async post(message: JsonObject, options: SendOptions): Promise<Reply | undefined> {
    const { endpoint, transport, timeoutSeconds } = this.destination;
    try {
      const failure = await endpoint.withSignIn(timeoutSeconds, () => this.transport.send(message, options));
      const triesSse = message.method === 'initialize' && !transport && !options.signal.aborted && mayBeSse(failure);
      if (!triesSse) return failure;
      const older = new SseTransport(endpoint, this.inner);
      if (await endpoint.withSignIn(timeoutSeconds, () => older.send(message, options))) return failure;
      this.transport = older;
      return undefined;
    } catch (error) {
      const detail = `could not be logged in to: ${messageOf(error)}${error instanceof AssayError ? ` ${error.cure}` : ''}`;
      return { kind: 'closed', detail, stderr: [] };
    }
  }

  /** The client waits for a reply, so a failure of HTTP must become one. */
  private replyForFailure(id: Json | undefined, failure: Reply): JsonObject {
    const { error } = objectOr(failure.kind === 'http' ? parseJson(failure.body) : null);
    if (isObject(error) && typeof error.code === 'number') return { jsonrpc: '2.0', id, error };
    const reason = excerpt(this.destination.secrets.mask(readReply(failure).text), 300);
    const cure = statusOf(failure) === 401 ? ' The server wants a login: give serve --oauth or --header.' : '';
    return noReplyError(id, reason + cure);
  }

  private receive(text: string): void {
    for (const reply of messagesIn(parseJson(text)).filter(isReply)) {
      if (this.waiting.get(idKey(reply.id))?.method === 'initialize' && reply.result) {
        this.greeted = true;
        this.handshakeHeaders = versionHeader(stringOr(objectOr(reply.result).protocolVersion, null));
      }
      this.settle(idKey(reply.id));
    }
    this.events.onText(oneLine(text));
  }

  private settle(key: string): void {
    const request = this.waiting.get(key);
    this.waiting.delete(key);
    request?.sending.abort();
  }
}
