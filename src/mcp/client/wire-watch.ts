import { isObject, type Json, type JsonObject, objectOr, stringOr, textOf } from '../../base/json.js';
import type { Secrets } from '../../base/secrets/secrets.js';
import { ASKS_FOR_A_SECRET } from '../../lexicon/inputs.js';
import { RESOURCE_NOT_FOUND } from '../protocol/error-codes.js';
import { describeFault, officialFault } from '../protocol/official-schemas.js';
import type { Breach } from '../protocol/types.js';
import { STATELESS_VERSION } from '../protocol/versions.js';

const MAX_MALFORMED = 5;
const MAX_BREACHES = 20;
const MAX_SEEN = 300;
const META_KEY = /^(([a-z]([a-z\d-]*[a-z\d])?\.)*[a-z]([a-z\d-]*[a-z\d])?\/)?([a-z\d]([\w.-]*[a-z\d])?)?$/i;
const SUBSCRIPTION_KEY = 'io.modelcontextprotocol/subscriptionId';
/** Their results are judged with the tool, the resource or the prompt that they are about. */
const MAY_ASK_FOR_INPUT = ['tools/call', 'resources/read', 'prompts/get'];
const isReservedCode = (code: Json | undefined): boolean =>
  typeof code === 'number' && (code === RESOURCE_NOT_FOUND || (code <= -32023 && code >= -32099));

/** What a result is judged on here. Rules of their own look at each tool, and at the server's name and version. */
function envelopeOf(method: string, result: JsonObject): JsonObject {
  if (method === 'tools/list') return { ...result, tools: [] };
  const sound = { protocolVersion: '', serverInfo: { ...objectOr(result.serverInfo), name: '', version: '' } };
  return method === 'initialize' ? { capabilities: {}, ...result, ...sound } : result;
}

/** Looks at the messages of a connection as they pass, and keeps what breaks the specification. It sends nothing. */
export class WireWatch {
  readonly malformed: { method: string; fault: string; fix?: string }[] = [];
  stateless = false;
  /** What the server has declared. `null` before it has. */
  capabilities: JsonObject | null = null;
  private readonly noted: Breach[] = [];
  /** By token, the last progress of each call that is under way. */
  private readonly progress = new Map<Json | undefined, number>();
  /** By the ID of a cancelled request, the last ID that was sent before its cancellation. */
  private readonly cancelled = new Map<Json | undefined, number>();
  private last = { sent: 0, answered: 0 };
  private subscription: { id: Json | undefined; isAcknowledged: boolean } | null = null;
  private hasNotified = false;
  private hasLostReply = false;

  constructor(
    private readonly secrets: Secrets,
    private readonly isHttp: boolean,
  ) {}

  /** A reply with no ID may be meant for a request that then timed out. */
  get breaches(): Breach[] {
    return this.noted.filter(({ kind }) => !(this.hasLostReply && kind.startsWith('notification')));
  }

  note(kind: Breach['kind'], what: string, seen: Json | undefined): void {
    if (this.noted.length < MAX_BREACHES && !this.noted.some((breach) => breach.what === what))
      this.noted.push({ kind, what, seen: JSON.stringify(this.secrets.maskAll(seen ?? null)).slice(0, MAX_SEEN) });
  }

  noteMalformed(method: string, fault: string, fix?: string): void {
    const known = this.malformed.some((seen) => seen.fault === fault);
    if (!known && this.malformed.length < MAX_MALFORMED) this.malformed.push({ method, fault, ...(fix && { fix }) });
  }

  noteTimeout(): void {
    this.hasLostReply = true;
  }

  /** A new process numbers its requests afresh. */
  reset(): void {
    this.progress.clear();
    this.cancelled.clear();
    this.last = { sent: 0, answered: 0 };
    [this.subscription, this.hasNotified] = [null, false];
  }

  sent({ id, method, params }: JsonObject): void {
    this.hasNotified ||= id === undefined;
    if (method === 'tools/call') this.progress.set(id, -Infinity);
    if (method !== undefined && typeof id === 'number') this.last.sent = id;
    if (method === 'notifications/cancelled') this.cancelled.set(objectOr(params).requestId, this.last.sent);
    if (method === 'subscriptions/listen') this.subscription = { id, isAcknowledged: false };
  }

  received(message: JsonObject): void {
    if (typeof message.method === 'string') this.unasked(message.method, message);
    else this.replied(message);
  }

  private replied(message: JsonObject): void {
    const { id, error } = message;
    this.progress.delete(id);
    if ((id ?? null) === null && this.hasNotified)
      this.note(this.isHttp ? 'notification-body' : 'notification-answered', 'answers a notification', message);
    if (!this.stateless) return;
    // Only an answer to a later request shows that the server had read the cancellation.
    const wasTold = this.last.answered > (this.cancelled.get(id) ?? Infinity);
    if (typeof id === 'number') this.last.answered = Math.max(this.last.answered, id);
    if (wasTold && id !== this.subscription?.id)
      this.note('harmless', 'answers a request that was cancelled', error ?? 'a result');
    if (isReservedCode(objectOr(error).code)) this.note('harmless', 'uses an error code that MCP reserves', error);
  }

  /** `types` are the values of `resultType` that the request has agreed to. */
  result(method: string, result: Json, types: string[] = []): void {
    if (!isObject(result) || method === 'ping') return;
    const badKey = Object.keys(objectOr(result._meta)).find((key) => key.length < 200 && !META_KEY.test(key));
    if (badKey) this.note('harmless', 'has a key in _meta that breaks the naming rules', badKey);
    const { resultType } = result;
    const known = ['complete', ...types, ...(MAY_ASK_FOR_INPUT.includes(method) ? ['input_required'] : [])];
    if (this.stateless && resultType === undefined)
      this.noteMalformed(method, `lacks resultType, which ${STATELESS_VERSION} requires`);
    else if (this.stateless && !known.includes(stringOr(resultType, '')))
      this.noteMalformed(
        method,
        `has the resultType ${JSON.stringify(resultType).slice(0, 40)}, which the request did not allow`,
      );
    else if (this.stateless && resultType === 'input_required') {
      if (typeof result.requestState !== 'string' && Object.keys(objectOr(result.inputRequests)).length === 0)
        this.noteMalformed(method, 'says input_required with neither inputRequests nor requestState');
    } else if (!MAY_ASK_FOR_INPUT.includes(method)) {
      const fault = officialFault(method, envelopeOf(method, result), this.stateless ? STATELESS_VERSION : null);
      if (fault)
        this.noteMalformed(
          method,
          `is ${describeFault(fault)}`,
          `Give ${fault.path} the form that the specification asks for. null is not the same as absent.`,
        );
    }
  }

  elicitation({ message, mode, url, requestedSchema }: JsonObject): void {
    const isWhole =
      typeof message === 'string' && (mode === 'url' ? URL.canParse(stringOr(url, '')) : isObject(requestedSchema));
    if (!isWhole) this.noteMalformed('tools/call', 'asks the user with no message, or with neither a schema nor a URL');
    const secret = Object.keys(objectOr(objectOr(requestedSchema).properties)).find((name) =>
      ASKS_FOR_A_SECRET.test(name),
    );
    if (secret) this.note('unsafe', 'asks for a secret in a form, where the app sees it', secret);
    if (this.leaks(url ?? null)) this.note('unsafe', 'puts a secret in the URL that it asks the user to open', url);
  }

  private leaks(result: Json): boolean {
    return this.secrets.leaksIn({ kind: 'result', result }).some(({ given }) => given);
  }

  private unasked(method: string, message: JsonObject): void {
    const params = objectOr(message.params);
    const isNotification = method.startsWith('notifications/');
    if (message.id !== undefined && isNotification) this.note('harmless', 'puts an ID on a notification', { method });
    else if (message.id !== undefined && this.stateless)
      this.note('harmless', `sends a request of its own, which ${STATELESS_VERSION} forbids`, { method });
    if (method === 'notifications/progress') this.progressed(params);
    else if (method === 'notifications/message') this.logged(params);
    else if (this.stateless && isNotification) this.announced(method, params);
  }

  private progressed(params: JsonObject): void {
    const { progressToken, progress } = params;
    const last = this.progress.get(progressToken);
    if (last === undefined)
      this.note('harmless', 'reports progress after its reply, or under a token of its own', { progress });
    else if (typeof progress !== 'number' || progress <= last)
      this.note('harmless', 'reports progress that does not rise', [last, progress ?? null]);
    else this.progress.set(progressToken, progress);
  }

  private logged(params: JsonObject): void {
    if (this.leaks(params)) this.note('unsafe', 'puts a secret in a log message, which the app keeps', params);
    if (this.stateless) this.note('harmless', 'logs to a request that set no level', params.level);
    else if (this.capabilities && !this.capabilities.logging)
      this.note('harmless', 'sends log messages, and does not declare logging', params.level);
  }

  /** We subscribe to changes of the tools, and to nothing else. */
  private announced(method: string, params: JsonObject): void {
    const { subscription } = this;
    const isOurs =
      subscription !== null &&
      textOf(objectOr(params._meta)[SUBSCRIPTION_KEY] ?? params.requestId) === textOf(subscription.id);
    if (isOurs && method === 'notifications/subscriptions/acknowledged') subscription.isAcknowledged = true;
    else if (!isOurs || !['notifications/tools/list_changed', 'notifications/cancelled'].includes(method))
      this.note('harmless', 'sends a notification that no subscription asked for', { method });
    else if (!subscription.isAcknowledged)
      this.note('harmless', 'uses a subscription before it acknowledges it', { method });
  }
}
