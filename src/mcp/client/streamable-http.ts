import { once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { canonicalJson, type JsonObject, objectOr, parseJson } from '../../base/json.js';
import { INVALID_PARAMS, METHOD_NOT_FOUND } from '../protocol/error-codes.js';
import type { Reply } from '../protocol/types.js';
import { statelessVersionOf } from '../protocol/versions.js';
import { isHeaderMismatch, refreshedHeaders } from './header-refresh.js';
import { isEventStream, isTooLarge, readBody, readEvents } from './http-body.js';
import { brokenConnection, failureOf, type HttpEndpoint, isChallenge } from './http-endpoint.js';
import type { SendOptions, Transport, TransportEvents, TransportFactory } from './transport.js';

const RESUME_DELAY_MS = 500;
/** A floor keeps `retry: 0` from spinning, and a timer past the ceiling would fire at once. */
const [MIN_DELAY_MS, MAX_DELAY_MS] = [10, 2 ** 31 - 1];
/** Some servers send these with a 404 that is about the method or the tool, and not the session. */
const NOT_FOUND_CODES: unknown[] = [METHOD_NOT_FOUND, INVALID_PARAMS];
/** The specification has 404 for a session that has ended, and many servers send one of the others. */
const SESSION_REFUSALS = [400, 404, 410];
const SESSION_LOST: Reply = { kind: 'closed', detail: 'ended our session, and a new one too', stderr: [] };
const PING = JSON.stringify({ jsonrpc: '2.0', id: 'mcp-assay-session', method: 'ping' });
const GOODBYE_MS = 2000;
const MAX_REOPEN_DELAY_MS = 30_000;
const OUTAGES = [502, 503, 504];

/** The SDK's transport validates each message and drops the broken ones, which are the ones that we must grade. */
export class StreamableHttpTransport implements Transport {
  readonly kind = 'http';
  renewals = 0;
  private refusesPings = false;
  session: Record<string, string> = {};
  private version: Record<string, string> = {};
  /** The client's `initialize`, with which a session that has expired is replaced. */
  private handshake: string | null = null;
  private renewal: Promise<void> | null = null;
  private listening: AbortController | null = null;

  constructor(
    private readonly endpoint: HttpEndpoint,
    private readonly events: TransportEvents,
  ) {}

  async send(message: JsonObject, { signal, headers: extra, text }: SendOptions): Promise<Reply | undefined> {
    const version = extra?.['mcp-protocol-version'];
    this.version = version ? { 'mcp-protocol-version': version } : {};
    const sent = text ?? JSON.stringify(message);
    const opens = message.method === 'initialize';
    if (opens) this.handshake = sent;
    try {
      if (this.renewal) await this.renewal;
      const isRequest = !opens && message.method !== undefined && message.id !== undefined;
      let response = await (isRequest
        ? this.postInSession(sent, message, { signal, headers: extra })
        : this.post(sent, { ...extra, ...this.session }, signal));
      if (!response) return SESSION_LOST;
      if (response.status === 400)
        response = await this.correctHeaders(response, message, sent, { signal, headers: extra });
      if (opens) this.keepSession(response);
      if (response.ok && isEventStream(response)) {
        // On Node 20 a read never ends if it is aborted just as its stream does.
        const aborted = once(signal, 'abort').then(() => brokenConnection(signal.reason));
        return await Promise.race([
          this.follow(response, signal, statelessVersionOf(message.params) === null),
          aborted,
        ]);
      }
      const body = await readBody(response);
      // An HTTP error often carries a JSON-RPC error with no id, which only its status can be matched with.
      if (response.ok || (!isChallenge(response) && objectOr(parseJson(body)).id === message.id)) {
        if (body.trim() !== '') this.events.onText(body, response.ok ? undefined : failureOf(response));
      }
      return { kind: 'http', ...failureOf(response), body };
    } catch (error) {
      return brokenConnection(error);
    }
  }

  private post(body: string, extra: Record<string, string>, signal: AbortSignal): Promise<Response> {
    const headers = { ...extra, 'content-type': 'application/json', accept: 'application/json, text/event-stream' };
    return this.endpoint.fetch({ method: 'POST', headers, body, signal });
  }

  /** Posts a request, and again in a new session if the old one has ended. `null` if the new one has ended too. */
  private async postInSession(sent: string, { id }: JsonObject, options: SendOptions): Promise<Response | null> {
    const { signal, headers } = options;
    for (const isLastTry of [false, true]) {
      const { session } = this;
      const response = await this.post(sent, { ...headers, ...session }, signal);
      if (!session['mcp-session-id'] || !SESSION_REFUSALS.includes(response.status)) return response;
      const body = await readBody(response);
      const refusal = objectOr(parseJson(body));
      const isAnswer = refusal.id === id && NOT_FOUND_CODES.includes(objectOr(refusal.error).code);
      const asItCame = new Response(body, { status: response.status });
      const isInDoubt = response.status !== 404 && this.refusesPings;
      if (isAnswer || isInDoubt || (await this.isAlive(session, signal))) return asItCame;
      if (isLastTry) break;
      if (this.session === session) this.renewal ??= this.renew(signal);
      await this.renewal;
      // If a new session refuses pings too, they showed nothing, and the request may have been carried out.
      if (response.status === 404 || (await this.isAlive(this.session, signal))) continue;
      this.refusesPings = true;
      return asItCame;
    }
    return null;
  }

  /** A ping tells a refusal of the session from a refusal of one request, in whatever words they come. */
  private async isAlive(session: Record<string, string>, signal: AbortSignal): Promise<boolean> {
    const response = await this.post(PING, { ...this.version, ...session }, signal);
    if (!SESSION_REFUSALS.includes(response.status)) {
      await response.body?.cancel();
      return true;
    }
    return objectOr(objectOr(parseJson(await readBody(response))).error).code === METHOD_NOT_FOUND;
  }

  /** A tool's schema may have come to name other headers since it was listed. If so, the call is sent once more. */
  private async correctHeaders(
    refusal: Response,
    message: JsonObject,
    sent: string,
    { signal, headers }: SendOptions,
  ): Promise<Response> {
    const body = await readBody(refusal);
    const create: TransportFactory = (events) => new StreamableHttpTransport(this.endpoint, events);
    const fresh = isHeaderMismatch(message, body) && (await refreshedHeaders(create, objectOr(message.params), signal));
    if (!fresh || canonicalJson(fresh) === canonicalJson(headers ?? {})) return new Response(body, { status: 400 });
    return this.post(sent, fresh, signal);
  }

  private keepSession(response: Response): void {
    const session = response.headers.get('mcp-session-id');
    if (session) this.session = { 'mcp-session-id': session };
  }

  /** Shakes hands again. The client has had its greeting, so this one is dropped. */
  private async renew(signal: AbortSignal): Promise<void> {
    try {
      const response = await this.post(this.handshake ?? '', {}, signal);
      await readBody(response);
      if (!response.ok) return;
      this.renewals++;
      this.session = {};
      this.keepSession(response);
      const initialized = JSON.stringify({ jsonrpc: '2.0', method: 'notifications/initialized' });
      await readBody(await this.post(initialized, { ...this.version, ...this.session }, signal));
      if (this.listening) void this.listen();
    } finally {
      this.renewal = null;
    }
  }

  /** Keeps open the stream on which a server sends what no request asked for. A server need not offer one. */
  async listen(): Promise<void> {
    this.listening?.abort();
    this.listening = new AbortController();
    const { signal } = this.listening;
    const headers = { ...this.session, ...this.version, accept: 'text/event-stream' };
    for (let delay = RESUME_DELAY_MS; !signal.aborted; delay = Math.min(delay * 2, MAX_REOPEN_DELAY_MS)) {
      try {
        const response = await this.endpoint.fetch({ method: 'GET', headers, signal });
        if (response.ok && isEventStream(response)) await this.follow(response, signal);
        else {
          await response.body?.cancel();
          if (!OUTAGES.includes(response.status)) return;
        }
      } catch {
        // The server may be restarting. Requests get their replies meanwhile.
      }
      await sleep(delay, undefined, { signal }).catch(() => {});
    }
  }

  /** Reads until the request is answered, which aborts `signal`. Before 2026-07-28, a server may end the stream and have us resume it. */
  private async follow(first: Response, signal: AbortSignal, resumes = true): Promise<Reply> {
    let lastId: string | undefined;
    let delay = RESUME_DELAY_MS;
    for (let response = first; response.ok && isEventStream(response); ) {
      await readEvents(
        response,
        ({ id, event = 'message', data }) => {
          lastId = resumes ? (id ?? lastId) : undefined;
          if (event === 'message' && data.trim() !== '') this.events.onText(data);
        },
        (retry) => {
          delay = Math.min(Math.max(retry, MIN_DELAY_MS), MAX_DELAY_MS);
        },
      ).catch((error: unknown) => {
        // A connection that broke is resumed like one that the server closed.
        if (!lastId || signal.aborted || isTooLarge(error)) throw error;
      });
      if (!lastId) break;
      await sleep(delay, undefined, { signal });
      const headers = { ...this.session, ...this.version, accept: 'text/event-stream', 'last-event-id': lastId };
      response = await this.endpoint.fetch({ method: 'GET', headers, signal });
    }
    return { kind: 'closed', detail: 'ended its event stream without a reply', stderr: [] };
  }

  async close(): Promise<null> {
    this.listening?.abort();
    this.listening = null;
    if (this.session['mcp-session-id']) {
      const headers = { ...this.session, ...this.version };
      this.session = {};
      // Ending the session is a courtesy, which a server may refuse.
      await this.endpoint
        .fetch({ method: 'DELETE', headers, signal: AbortSignal.timeout(GOODBYE_MS) })
        .then(readBody)
        .catch(() => {});
    }
    return null;
  }

  async abort(): Promise<void> {
    await this.close();
  }

  stderr(): string[] {
    return [];
  }
}
