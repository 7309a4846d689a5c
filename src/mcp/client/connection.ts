import { isObject, type JsonObject, objectOr, stringOr } from '../../base/json.js';
import type { Secrets } from '../../base/secrets/secrets.js';
import type { Interceptor } from '../overlay/interceptor.js';
import type { Listing, Reply } from '../protocol/types.js';
import {
  SERVER_INFO_KEY,
  STATELESS_VERSION,
  statelessHeaders,
  statelessParams,
  versionHeader,
} from '../protocol/versions.js';
import type { ServerTarget } from '../target/target.js';
import { diagnose } from './diagnose.js';
import { HttpEndpoint } from './http-endpoint.js';
import { Negotiation } from './negotiation.js';
import { Requests } from './requests.js';
import { Retrier } from './retry.js';
import { RpcClient } from './rpc.js';
import { mayBeSse, SseTransport } from './sse.js';
import { StdioTransport } from './stdio.js';
import { StreamableHttpTransport } from './streamable-http.js';
import type { Transport, TransportFactory } from './transport.js';
import { WireWatch } from './wire-watch.js';

/** A process gets this long to end once its stdin closes, or some times its start-up if the machine is that slow. */
const EXIT_PATIENCE = { seconds: 10, startUps: 3 };
const MAX_OBSERVATIONS = 5;
const MAX_STRAY_CHARS = 2 ** 16;

export type Greeting = Omit<Listing, 'tools'>;

/** One server, in whichever protocol era and transport it speaks. It can be restarted. */
export class Connection {
  readonly strayOutput: string[] = [];
  readonly watch: WireWatch;
  readonly requests: Requests;
  /** Holds the login, which others who reach this server can share. */
  readonly endpoint: HttpEndpoint | null;
  readonly retrier: Retrier = new Retrier();
  readonly startedAt: number = performance.now();
  interceptor: Interceptor | null = null;
  /** Set when the server says that its tools have changed. Whoever lists them again clears it. */
  toolsChanged = false;
  toolsHaveChanged = false;
  private readonly negotiation: Negotiation = new Negotiation(this, () => this.replace());
  private replacements = 0;
  private watchesTools = false;
  private announcesChanges = false;
  private startUpSeconds = 0;
  private rpc: RpcClient;
  private aborted = false;
  private useSse: boolean;

  /** Starts the process, if there is one. Always end with `close` or `abort`. */
  constructor(
    private readonly target: ServerTarget,
    readonly secrets: Secrets,
    readonly timeoutSeconds: number,
    /** Carries the messages in place of the target's own transport. */
    private readonly via?: TransportFactory,
    endpoint?: HttpEndpoint,
  ) {
    this.endpoint = endpoint ?? (target.kind === 'url' ? new HttpEndpoint(target, secrets) : null);
    this.watch = new WireWatch(secrets, target.kind === 'url');
    this.requests = new Requests((...request) => this.send(...request), this.watch);
    this.useSse = target.kind === 'url' && target.transport === 'sse';
    this.rpc = this.start();
  }

  get transport(): Transport['kind'] {
    return this.rpc.transport.kind;
  }

  get discover(): Negotiation['discover'] {
    return this.negotiation.discover;
  }

  get stateless(): boolean {
    return this.watch.stateless;
  }

  /** What each message of a session carries over HTTP. */
  get sessionHeaders(): Record<string, string> {
    return { ...this.rpc.headers, ...this.rpc.transport.session };
  }

  /** Another client of the same server. It shares our login, unless it is given an endpoint of its own. */
  sibling(endpoint: HttpEndpoint | null = this.endpoint): Connection {
    const { target, secrets, timeoutSeconds, useSse } = this;
    const same =
      target.kind === 'url' ? { ...target, transport: useSse ? ('sse' as const) : ('http' as const) } : target;
    return new Connection(same, secrets, timeoutSeconds, undefined, endpoint ?? undefined);
  }

  /** Rises whenever the process or the session is replaced. */
  get sessions(): number {
    return this.replacements + (this.rpc.transport.renewals ?? 0);
  }

  /** Finds the protocol era and shakes hands. Throws a `ServerError` if that cannot be done. */
  async open(): Promise<Greeting> {
    const reply = await (this.endpoint ? this.negotiateOverHttp() : this.negotiation.overStdio());
    this.startUpSeconds = (performance.now() - this.startedAt) / 1000;
    return this.greet(reply);
  }

  /** Asks to be told when the tools change, where a server does not say so unasked. */
  watchTools(): void {
    this.watchesTools = true;
    if (!this.announcesChanges) return;
    const method = 'subscriptions/listen';
    const params = statelessParams({ notifications: { toolsListChanged: true } });
    if (this.stateless) this.rpc.subscribe(method, params, statelessHeaders(method, params));
    else void this.rpc.transport.listen?.();
  }

  async restart(): Promise<void> {
    await this.replace();
    await this.greet(await this.negotiation.repeat());
    if (this.watchesTools) this.watchTools();
    // A fresh process may be back at its first listing.
    this.toolsChanged ||= this.toolsHaveChanged;
  }

  request(
    method: string,
    params: JsonObject,
    options: { inputSchema?: JsonObject; seconds?: number } = {},
  ): Promise<Reply> {
    const { seconds = this.timeoutSeconds } = options;
    if (!this.interceptor?.handles(method)) return this.requests.make(method, params, seconds, options.inputSchema);
    return this.interceptor.answer(method, params, (inner, sent, inputSchema) =>
      this.requests.make(inner, sent, seconds, inputSchema),
    );
  }

  /** Any reply shows that the server is alive. 2026-07-28 has no ping. */
  ping(seconds: number = this.timeoutSeconds): Promise<Reply> {
    return this.stateless ? this.negotiation.sendDiscover(seconds, false) : this.send('ping', {}, seconds, {}, false);
  }

  /** Sends a request just as it is given, and judges nothing of its reply. */
  send(
    method: string,
    params: JsonObject,
    seconds: number,
    headers?: Record<string, string>,
    isIdempotent: boolean = method !== 'tools/call',
  ): Promise<Reply> {
    const attempt = (): Promise<Reply> => this.rpc.request(method, params, seconds, headers);
    const { endpoint } = this;
    // Logging in happens between two tries, so that a person's time is not held against the server.
    return endpoint
      ? this.retrier.send(() => endpoint.withSignIn(this.timeoutSeconds, attempt), isIdempotent)
      : attempt();
  }

  /** Resolves to whether the process ended by itself once its stdin closed. Be `patient` if that is to be judged. */
  close(patient = false): Promise<boolean | null> {
    const { seconds, startUps } = EXIT_PATIENCE;
    this.rpc.unsubscribe();
    const grace = Math.max(seconds, Math.min(this.startUpSeconds * startUps, 60));
    return this.rpc.transport.close(patient ? grace : undefined);
  }

  /** Ends it for good. Work that is still under way cannot start the server again. */
  abort(): Promise<void> {
    this.aborted = true;
    this.retrier.abort();
    this.rpc.unsubscribe();
    return this.rpc.transport.abort();
  }

  /** The error to throw when `reply` means that the server cannot be assessed. */
  failure(stage: 'start' | 'list', reply: Reply): Error {
    const { target, secrets, strayOutput } = this;
    return diagnose({ stage, reply, target, secrets, strayOutput, stderr: this.rpc.transport.stderr() });
  }

  private start(): RpcClient {
    const { target, endpoint } = this;
    const create: TransportFactory = (events) => {
      if (target.kind === 'stdio') return new StdioTransport(target, events);
      return new (this.useSse ? SseTransport : StreamableHttpTransport)(endpoint as HttpEndpoint, events);
    };
    return new RpcClient(this.via ?? create, {
      onStrayOutput: (whole) => {
        if (this.strayOutput.length >= MAX_OBSERVATIONS) return;
        // A copy, since a slice would keep the whole line in memory.
        const line = Buffer.from(whole.slice(0, MAX_STRAY_CHARS)).toString();
        if (!this.strayOutput.includes(line)) this.strayOutput.push(line);
      },
      watch: this.watch,
      answer: (method, params) => this.requests.answerer(this.requests.offersElicitation)(method, params),
      onNotice: (method) => {
        if (method !== 'notifications/tools/list_changed') return;
        this.toolsChanged = true;
        this.toolsHaveChanged = true;
      },
    });
  }

  private async replace(): Promise<void> {
    this.replacements = this.sessions + 1;
    this.rpc.unsubscribe();
    await this.rpc.transport.abort();
    this.watch.reset();
    if (!this.aborted) this.rpc = this.start();
  }

  /** A URL that names no transport may be a server of the older HTTP+SSE kind. */
  private async negotiateOverHttp(): Promise<Reply> {
    const { negotiation } = this;
    if (this.useSse) return negotiation.initialize();
    const reply = await negotiation.overHttp();
    if (this.stateless || !mayBeSse(reply) || (this.target.kind === 'url' && this.target.transport)) return reply;

    this.useSse = true;
    negotiation.discover = 'not-asked';
    await this.replace();
    const overSse = await negotiation.initialize();
    return overSse.kind === 'http' && overSse.status !== 401 ? reply : overSse;
  }

  private async greet(reply: Reply): Promise<Greeting> {
    if (reply.kind !== 'result' || !isObject(reply.result)) throw this.failure('start', reply);
    this.watch.result(this.stateless ? 'server/discover' : 'initialize', reply.result);
    this.watch.capabilities = objectOr(reply.result.capabilities);
    const result = this.interceptor?.greet(reply.result) ?? reply.result;
    const protocolVersion = this.stateless ? STATELESS_VERSION : stringOr(result.protocolVersion, null);
    this.rpc.stateless = this.stateless;
    this.announcesChanges = objectOr(objectOr(result.capabilities).tools).listChanged === true;
    if (!this.stateless) {
      this.rpc.headers = versionHeader(protocolVersion);
      await this.rpc.post({ method: 'notifications/initialized' }, this.timeoutSeconds);
      // A question may come on the stream that belongs to no request.
      if (this.requests.offersElicitation) void this.rpc.transport.listen?.();
    }
    return {
      protocolVersion,
      serverInfo: objectOr(result._meta)[SERVER_INFO_KEY] ?? result.serverInfo ?? null,
      capabilities: result.capabilities ?? null,
      instructions: stringOr(result.instructions, null),
    };
  }
}
