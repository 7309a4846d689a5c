import type { IncomingHttpHeaders, ServerResponse } from 'node:http';
import { Readable } from 'node:stream';
import { setTimeout as sleep } from 'node:timers/promises';
import { codeOf, messageOf } from '../../base/errors.js';
import { HttpError } from '../../base/loopback.js';
import { patientFetch } from '../../base/patient-fetch.js';
import { MASK } from '../../base/secrets/secrets.js';
import { type Swap, swapAll, swapStream } from '../../base/secrets/swap.js';
import { anyOf, excerpt, withoutSlash } from '../../base/text.js';
import type { ApiAccess } from './credentials.js';
import { type Gateway, type GatewayCall, openGateway } from './gateway.js';
import { causeOf, complaintIn, failureIn, type ModelFailure, mayPass, waitBefore } from './refusals.js';
import { readModelReply } from './reply.js';
import type { Heard, ModelRequest } from './wires/types.js';

const MOST_TRIES = 7;
/** A connection that was made and then lost. A wrong address is not tried again. */
const LOST_CONNECTION = ['ECONNRESET', 'EPIPE', 'UND_ERR_SOCKET'];
const NOT_PASSED_ON = anyOf(
  /^(host|connection|keep-alive|upgrade|te|expect|proxy-.*)$/,
  /^(content-(length|encoding)|transfer-encoding|accept-encoding)$/,
  /^(authorization|x-(goog-)?api-key|set-cookie)$/,
);

export interface ModelTap {
  /** May throw an `HttpError`, and then nothing is sent. */
  onRequest(request: ModelRequest): void;
  onReply(request: ModelRequest, heard: Heard): void;
  onFailure(request: ModelRequest, failure: ModelFailure): void;
  /** For a request that gave no whole reply, and may be billed all the same. */
  onDropped?(request: ModelRequest, usage: Heard['usage']): void;
  onRetry?(status: string, milliseconds: number): void;
}

/** `text` is the whole body, and `null` for a stream that is still to be read. */
interface Answered {
  answer: Response;
  text: string | null;
}

const passedOn = (headers: Iterable<[string, IncomingHttpHeaders[string]]>): [string, string][] =>
  [...headers].filter(([name]) => !NOT_PASSED_ON.test(name)).map(([name, value]) => [name, String(value)]);

/** Two of the APIs count only at the end of a stream, and bill what came before it all the same. */
const hasSpoken = (parts: Heard['parts']): boolean => parts.some((part) => part.type !== 'text' || part.text !== '');

/** The app's path goes between the base's path and its query. */
function addressOf(baseUrl: string, { pathname, searchParams }: URL): URL {
  const address = new URL(baseUrl);
  address.pathname = withoutSlash(address.pathname) + pathname.replace(/^\/v1(beta)?/, '');
  for (const [name, value] of searchParams)
    if (name !== 'key' && !address.searchParams.has(name)) address.searchParams.set(name, value);
  return address;
}

class Forwarder {
  private readonly masks: Swap[];

  constructor(
    private readonly access: ApiAccess,
    private readonly tap: ModelTap,
  ) {
    this.masks = access.secrets.filter(({ length }) => length >= 8).map((secret) => [secret, MASK]);
  }

  async handle(call: GatewayCall, response: ServerResponse): Promise<void> {
    const { wire, request, counts } = call;
    if (wire.name !== this.access.wire) throw new HttpError(404, `This gateway serves the ${this.access.wire} API.`);
    if (!counts) this.tap.onRequest(request);
    const leaving = new AbortController();
    response.on('close', () => leaving.abort());
    const fail = ({ cause, message }: ModelFailure): void => {
      if (!counts) this.tap.onFailure(request, { cause, message: swapAll(message, this.masks) });
    };
    let received = '';
    let isStream = false;
    try {
      const { answer, text } = await this.send(call, leaving.signal);
      const headers = passedOn(answer.headers).map(([name, value]) => [name, swapAll(value, this.masks)]);
      // An app that waits long for the headers asks again, though the model is only thinking.
      response.writeHead(answer.status, Object.fromEntries(headers)).flushHeaders();
      isStream = text === null;
      received = swapAll(text ?? '', this.masks);
      if (!answer.ok) {
        const complaint = complaintIn(readModelReply(received, false).messages[0]) ?? excerpt(received, 300);
        fail({ cause: causeOf(answer.status, received), message: `HTTP ${answer.status}: ${complaint}` });
        return void response.end(received);
      }
      const decoder = new TextDecoder();
      for await (const chunk of Readable.from((isStream && answer.body) || []).compose(swapStream(this.masks))) {
        received += decoder.decode(chunk, { stream: true });
        response.write(chunk);
      }
    } catch (error) {
      // An app may hang up as soon as it has read the last event.
      if (!leaving.signal.aborted) {
        const { usage, parts } = wire.hear(readModelReply(received, isStream).messages);
        if (!counts && (usage || hasSpoken(parts))) this.tap.onDropped?.(request, usage);
        const isDown = error instanceof Error && ['ECONNREFUSED', 'ENOTFOUND'].includes(codeOf(error.cause) ?? '');
        fail({ cause: isDown ? 'unreachable' : 'service', message: `no answer: ${messageOf(error)}` });
        throw new HttpError(502, 'The model could not be reached.');
      }
    }
    if (!counts) for (const failure of this.conclude(call, received, isStream, leaving.signal.aborted)) fail(failure);
    response.end(isStream ? undefined : received);
  }

  /** Tells the tap what a reply with the status 200 used and said, and returns what was wrong with it. */
  private conclude({ wire, request }: GatewayCall, text: string, isStream: boolean, wasLeft: boolean): ModelFailure[] {
    const { messages, isWhole } = readModelReply(text, isStream);
    const heard = wire.hear(messages);
    const failure = failureIn(messages, heard.stop);
    const isSpoken = failure === null || (heard.stop !== null && failure.cause !== 'service');
    if (isWhole && isSpoken) this.tap.onReply(request, heard);
    else if (heard.usage || wasLeft || hasSpoken(heard.parts)) this.tap.onDropped?.(request, heard.usage);
    if (failure || isWhole || wasLeft) return failure ? [failure] : [];
    return isStream
      ? [{ cause: 'service', message: 'its stream broke off' }]
      : [{ cause: 'request', message: `an answer that is not JSON: ${excerpt(text, 100)}` }];
  }

  /** Why an answer is worth asking for again, or `null`. Some APIs send an outage with the status 200. */
  private passingFault({ wire, request, counts }: GatewayCall, { answer, text }: Answered): string | null {
    if (text === null) return null;
    if (!answer.ok) return mayPass(answer, text) ? `HTTP ${answer.status}` : null;
    const { messages } = readModelReply(text, false);
    const { stop, usage } = wire.hear(messages);
    if (counts || answer.headers.get('x-should-retry') === 'false' || failureIn(messages, stop)?.cause !== 'service')
      return null;
    if (usage) this.tap.onDropped?.(request, usage);
    return 'an error under HTTP 200';
  }

  /** Tries again, after a growing wait, while the API is busy. */
  private async send(call: GatewayCall, signal: AbortSignal): Promise<Answered> {
    const address = addressOf(this.access.baseUrl, call.url);
    const headers = { ...Object.fromEntries(passedOn(Object.entries(call.headers))), ...this.access.headers };
    const init = { method: 'POST', headers, body: call.body, signal, redirect: 'manual' } as const;
    const pause = async (status: string, wait: number): Promise<void> => {
      this.tap.onRetry?.(status, wait);
      await sleep(wait, undefined, { signal });
    };
    for (let tries = 1; ; tries++) {
      const answer = await patientFetch(address, init).catch((error: Error) => {
        if (tries === MOST_TRIES || !LOST_CONNECTION.includes(codeOf(error.cause) ?? '')) throw error;
      });
      if (!answer) {
        await pause('a lost connection', waitBefore(tries));
        continue;
      }
      const isStream =
        answer.ok && (answer.headers.get('content-type')?.includes('event-stream') ?? call.request.stream);
      const answered = { answer, text: isStream ? null : await answer.text() };
      const fault = tries === MOST_TRIES ? null : this.passingFault(call, answered);
      if (!fault) return answered;
      await pause(fault, waitBefore(tries, answer.headers, answered.text ?? ''));
    }
  }
}

/** A gateway to a real model. It holds the key, and an app holds only the gateway's own. */
export function forwardingGateway(access: ApiAccess, tap: ModelTap): Promise<Gateway> {
  const forwarder = new Forwarder(access, tap);
  return openGateway((call, response) => forwarder.handle(call, response));
}
