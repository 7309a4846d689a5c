import { randomUUID } from 'node:crypto';
import { isObject, type Json, type JsonObject, objectOr, parseJson, textOf } from '../../base/json.js';
import { round } from '../../base/lists.js';
import { within } from '../../base/process/wait.js';
import type { Secrets } from '../../base/secrets/secrets.js';
import { FloodMeter } from '../client/flood.js';
import { replyOf } from '../client/rpc.js';
import { INVALID_PARAMS, PARSE_ERROR } from '../protocol/error-codes.js';
import { readReply } from '../protocol/reply.js';
import { type Answer, replyTo } from '../protocol/responder.js';
import type { Tool } from '../protocol/tool.js';
import type { Reply } from '../protocol/types.js';
import { statelessVersionOf } from '../protocol/versions.js';
import { Catalog } from './catalog.js';
import type { Link, Upstream } from './link.js';
import { errorReply, idKey, isReply, isRequest, mayHideCall, messagesIn, noReplyError } from './messages.js';
import type { Policy, ProxiedCall } from './policy.js';
import type { Sender } from './recorded-message.js';
import { withoutRoots } from './roots.js';

/** A client's request with its reply. */
export interface Exchange {
  method: string;
  params: JsonObject;
  reply: Reply;
  answeredBy: Exclude<Sender, 'client'>;
  milliseconds: number;
}

export interface Tap {
  /** `message` is a string for a line that was not JSON. */
  onMessage?(from: Sender, message: Json): void;
  onExchange?(exchange: Exchange): void;
  onStderr?(line: string): void;
  /** The server went away while its client was still there, or either went past a limit. */
  onLost?(reason: Reply): void;
}

export interface ProxyOptions {
  upstream: Upstream;
  /** How long to wait for a request of the proxy's own. A client keeps its own time. */
  timeoutSeconds: number;
  policy?: Policy;
  /** Masks these before the client sees them. */
  conceal?: Secrets;
  /** A server that is offered a throw-away folder as its root would leave the folder that the user gave it. */
  hideRoots?: boolean;
  /** Called for each client that connects. */
  tap?(): Tap;
}

export interface Client {
  /** `value` is the parsed text, where it is JSON. */
  write(text: string, value: Json | undefined): void;
  end(): void;
}

const keysIn = (json: string): number =>
  json
    .replace(/\\./g, '')
    .replace(/"[^"]*"/g, '')
    .split(':').length;

/** A client that asked for a task can read only a task or an error, so a refusal must be the latter. */
function forTask(answer: Answer): Answer {
  if (!('result' in answer) || !answer.result.isError) return answer;
  return { error: { code: INVALID_PARAMS, message: readReply({ kind: 'result', ...answer }).text } };
}

/** Carries one client's messages to the server and back, as they were written unless an option says otherwise. */
export class Relay {
  private readonly link: Link;
  private readonly tap: Tap;
  private readonly catalog = new Catalog();
  private readonly flood = new FloodMeter();
  private readonly pending = new Map<string, { request: JsonObject; since: number; refused?: boolean }>();
  private readonly ownRequests = new Map<string, (reply: Reply) => void>();
  private queue: Promise<void> = Promise.resolve();
  private onIdle: (() => void) | null = null;
  private ended = false;
  /** After a polite end the server's last replies still pass. After a loss nothing does. */
  private lost = false;

  constructor(
    private readonly options: ProxyOptions,
    private readonly client: Client,
  ) {
    this.tap = options.tap?.() ?? {};
    this.link = options.upstream({
      onText: (text) => this.fromServer(text),
      onEnd: (reason) => this.lose(reason),
      onStderr: (line) => this.tap.onStderr?.(line),
      onMappedCall: options.policy?.mapped && ((request, call, tools) => this.refusalOf(request, call, tools)),
    });
  }

  /** Takes one message from the client. Messages reach the server in the order in which they came. */
  receive(text: string): void {
    const value = parseJson(text);
    // The server may need this reply before it answers a request of our own that holds up the queue.
    if (this.ownRequests.size > 0 && isObject(value) && isReply(value)) void this.fromClient(text, value);
    else this.queue = this.queue.then(() => this.fromClient(text, value));
  }

  /** The client has no more to send. It still gets the replies that it is owed. */
  async finish(): Promise<void> {
    await this.queue;
    const idle = new Promise<void>((resolve) => {
      this.onIdle = resolve;
    });
    if (this.pending.size > 0 && !this.ended) await within(this.options.timeoutSeconds * 1000, idle);
    await this.close();
  }

  async close(): Promise<void> {
    this.ended = true;
    this.onIdle?.();
    await this.link.close();
    this.client.end();
  }

  async abort(): Promise<void> {
    this.ended = true;
    this.onIdle?.();
    await this.link.abort();
    this.client.end();
  }

  /** Ends the connection for `reason`. If that is a limit, each waiting request is told which. */
  lose(reason: Reply): void {
    for (const resolve of this.ownRequests.values()) resolve(reason);
    this.lost = true;
    if (this.ended) return;
    this.ended = true;
    const unanswered = [...this.pending.values()].map(({ request }) => request.id);
    for (const id of unanswered) this.conclude(id, reason, 'server');
    this.report(reason);
    if (reason.kind === 'oversized')
      for (const id of unanswered) this.answer(noReplyError(id, `the connection went past a limit: ${reason.detail}`));
    void this.abort();
  }

  report(loss: Reply): void {
    this.tap.onLost?.(loss);
  }

  private async fromClient(text: string, value: Json | undefined): Promise<void> {
    const { policy, hideRoots } = this.options;
    this.tap.onMessage?.('client', value ?? text);
    const messages = messagesIn(value);
    // A more lenient parser than ours might find a write in it.
    if (policy && messages.length !== [value].flat().length)
      return this.answer(errorReply(null, PARSE_ERROR, 'That is not a JSON-RPC message.'));
    const forwarded: JsonObject[] = [];
    for (const original of messages) {
      const message = hideRoots ? withoutRoots(original) : original;
      if (isRequest(message)) this.pending.set(idKey(message.id), { request: message, since: performance.now() });
      if (message.method === 'notifications/cancelled') this.release(objectOr(message.params).requestId);
      if (policy && mayHideCall(message))
        this.answer(errorReply(message.id, INVALID_PARAMS, 'A key has the wrong case, or arguments is not an object.'));
      else if (message.method !== 'tools/call' || (await this.admits(message))) forwarded.push(message);
    }
    // Parsers differ on which of two equal keys counts, so such a message goes on as we read it.
    const isAmbiguous = policy && keysIn(text) > keysIn(JSON.stringify(value));
    if (!isAmbiguous && messages.every((message, index) => message === forwarded[index]))
      return this.forward(text, value);
    for (const message of forwarded) await this.forward(JSON.stringify(message), message);
  }

  private async forward(text: string, value: Json | undefined): Promise<void> {
    const { method, params } = objectOr(value);
    const called =
      method === 'tools/call' ? this.catalog.tools.find(({ name }) => name === objectOr(params).name) : null;
    if (!this.ended) await this.link.send(text, value, called?.inputSchema);
  }

  /** Whether the call goes to the server. If not, it has been answered. */
  private async admits(request: JsonObject): Promise<boolean> {
    const { policy } = this.options;
    const params = objectOr(request.params);
    const name = textOf(params.name);
    const stateless = statelessVersionOf(params) !== null;
    // Over HTTP, a stateless call repeats in headers the arguments that its tool's schema names.
    if (policy || (stateless && this.link.needsSchemas)) {
      const _meta = stateless ? { ...objectOr(params._meta), progressToken: undefined } : undefined;
      await this.catalog.cover(name, (page) => this.ask('tools/list', { ...page, _meta }));
    }
    const answer = await policy?.({ name, arguments: objectOr(params.arguments) }, this.catalog.tools);
    if (answer && isRequest(request)) this.answer(replyTo(request, params.task ? forTask(answer) : answer));
    return !answer;
  }

  private async refusalOf(request: JsonObject, call: ProxiedCall, tools: Tool[]): Promise<Answer | null> {
    const { name, task } = objectOr(request.params);
    const answer = await this.options.policy?.mapped?.(call, tools, textOf(name));
    if (!answer) return null;
    const pending = this.pending.get(idKey(request.id));
    if (pending) pending.refused = true;
    return task ? forTask(answer) : answer;
  }

  private async ask(method: string, params: JsonObject): Promise<Reply> {
    const { timeoutSeconds: seconds } = this.options;
    const request = { jsonrpc: '2.0', id: `mcp-assay-${randomUUID()}`, method, params };
    const reply = new Promise<Reply>((resolve) => this.ownRequests.set(request.id, resolve));
    await this.forward(JSON.stringify(request), request);
    return (this.ended ? undefined : await within(seconds * 1000, reply)) ?? { kind: 'timeout', seconds };
  }

  private answer(reply: JsonObject): void {
    this.toClient('proxy', JSON.stringify(reply), reply);
  }

  private fromServer(text: string): void {
    if (this.lost) return;
    const value = parseJson(text);
    const flood = this.floodWith(messagesIn(value));
    if (flood) this.lose(flood);
    else this.pass(text, value);
  }

  /** Only a reply that was asked for starts the count again. */
  private floodWith(messages: JsonObject[]): Reply | null {
    const isAwaited = (key: string): boolean => this.pending.has(key) || this.ownRequests.has(key);
    if (!messages.some((message) => isReply(message) && isAwaited(idKey(message.id))))
      return this.flood.count(messages.some(isRequest) ? 'requests' : 'notifications or stray lines');
    this.flood.reset();
    return null;
  }

  private pass(text: string, value: Json | undefined): void {
    const asker = isObject(value) && isReply(value) ? this.ownRequests.get(idKey(value.id)) : undefined;
    if (asker) {
      this.ownRequests.delete(idKey(objectOr(value).id));
      asker(replyOf(objectOr(value)));
      return;
    }
    const shown = this.concealed(value ?? text);
    const unchanged = shown === (value ?? text) || JSON.stringify(shown) === JSON.stringify(value);
    if (value === undefined) this.toClient('server', textOf(shown), undefined);
    else this.toClient('server', unchanged ? text : JSON.stringify(shown), shown);
  }

  private concealed(value: Json): Json {
    const { conceal } = this.options;
    if (!conceal) return value;
    const message = objectOr(value);
    if (!isReply(message) || this.pending.get(idKey(message.id))?.request.method !== 'tools/call')
      return conceal.maskDefinitions(value);
    conceal.leaksIn(replyOf(message));
    return { ...conceal.maskAll(message), id: message.id };
  }

  private toClient(from: Exchange['answeredBy'], text: string, value: Json | undefined): void {
    this.tap.onMessage?.(from, value ?? text);
    for (const message of messagesIn(value)) {
      if (message.method === 'notifications/tools/list_changed') this.catalog.forget();
      if (isReply(message)) this.conclude(message.id, replyOf(message), from);
    }
    this.client.write(text, value);
  }

  private conclude(id: Json | undefined, reply: Reply, from: Exchange['answeredBy']): void {
    const { request, since, refused } = this.pending.get(idKey(id)) ?? {};
    if (!request || since === undefined) return;
    const [method, params] = [textOf(request.method), objectOr(request.params)];
    if (method === 'tools/list') this.catalog.learn(params, reply);
    const answeredBy = refused ? 'proxy' : from;
    this.tap.onExchange?.({ method, params, reply, answeredBy, milliseconds: round(performance.now() - since, 1) });
    this.release(id);
  }

  private release(id: Json | undefined): void {
    this.pending.delete(idKey(id));
    if (this.pending.size === 0) this.onIdle?.();
  }
}
