import type { IncomingHttpHeaders, ServerResponse } from 'node:http';
import { Readable } from 'node:stream';
import { setTimeout as sleep } from 'node:timers/promises';
import { codeOf, messageOf } from '../../base/errors.js';
import { HttpError } from '../../base/loopback.js';
import { patientFetch } from '../../base/patient-fetch.js';
import { MASK } from '../../base/secrets/secrets.js';
import { type Swap, swapAll, swapStream } from '../../base/secrets/swap.js';
import { anyOf, excerpt } from '../../base/text.js';
import { type Gateway, type GatewayCall, openGateway } from './gateway.js';
import type { Provider } from './providers.js';
import { causeOf, complaintIn, type ModelFailure, mayPass, waitBefore } from './refusals.js';
import { readModelReply } from './reply.js';
import type { Heard, ModelRequest } from './wires/types.js';

export type { ModelFailure };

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
  onDropped?(request: ModelRequest, usage: Heard['usage']): void;
  onRetry?(status: string, milliseconds: number): void;
}

function headersFor(given: IncomingHttpHeaders, { wire }: Provider, key: string | null): Record<string, string> {
  const kept = Object.entries(given).flatMap(([name, value]) =>
    NOT_PASSED_ON.test(name) ? [] : [[name, String(value)]],
  );
  const keyHeader = {
    anthropic: 'x-api-key',
    gemini: 'x-goog-api-key',
    chat: 'authorization',
    responses: 'authorization',
  }[wire];
  return Object.fromEntries([
    ...kept,
    ...(key ? [[keyHeader, keyHeader === 'authorization' ? `Bearer ${key}` : key]] : []),
  ]);
}

class Forwarder {
  private readonly masks: Swap[];

  constructor(
    private readonly provider: Provider,
    private readonly key: string | null,
    private readonly tap: ModelTap,
  ) {
    this.masks = key && key.length >= 8 ? [[key, MASK]] : [];
  }

  async handle(call: GatewayCall, response: ServerResponse): Promise<void> {
    const { wire, request, counts } = call;
    if (wire.name !== this.provider.wire)
      throw new HttpError(404, `This gateway serves the ${this.provider.wire} API.`);
    if (!counts) this.tap.onRequest(request);
    const leaving = new AbortController();
    response.on('close', () => leaving.abort());
    const fail = (cause: ModelFailure['cause'], message: string): void => {
      if (!counts) this.tap.onFailure(request, { cause, message: swapAll(message, this.masks) });
    };
    let received = '';
    let isStream = false;
    try {
      const { answer, refusal } = await this.send(call, leaving.signal);
      const headers = [...answer.headers]
        .filter(([name]) => !NOT_PASSED_ON.test(name))
        .map(([name, value]) => [name, swapAll(value, this.masks)]);
      response.writeHead(answer.status, Object.fromEntries(headers));
      if (refusal !== null) {
        const complaint = complaintIn(readModelReply(refusal, false).messages[0]) ?? excerpt(refusal, 300);
        fail(causeOf(answer.status, refusal), `HTTP ${answer.status}: ${complaint}`);
        return void response.end(swapAll(refusal, this.masks));
      }
      // An app that waits long for the headers asks again, though the model is only thinking.
      response.flushHeaders();
      isStream = answer.headers.get('content-type')?.includes('event-stream') ?? false;
      const decoder = new TextDecoder();
      for await (const chunk of Readable.from(answer.body ?? []).compose(swapStream(this.masks))) {
        received += decoder.decode(chunk, { stream: true });
        response.write(chunk);
      }
    } catch (error) {
      // An app may hang up as soon as it has read the last event.
      if (!leaving.signal.aborted) {
        const { usage } = wire.hear(readModelReply(received, isStream).messages);
        if (!counts && usage) this.tap.onDropped?.(request, usage);
        fail('service', `no answer: ${messageOf(error)}`);
        throw new HttpError(502, 'The model could not be reached.');
      }
    }
    const { messages, isWhole } = readModelReply(received, isStream);
    const heard = wire.hear(messages);
    const complaint = messages.map((message) => complaintIn(message)).find(Boolean);
    if (!counts && isWhole && !complaint) this.tap.onReply(request, heard);
    else if (!counts && (heard.usage || leaving.signal.aborted)) this.tap.onDropped?.(request, heard.usage);
    if (complaint) fail(causeOf(200, complaint), complaint);
    else if (!isWhole && !leaving.signal.aborted)
      fail(
        isStream ? 'service' : 'request',
        isStream ? 'its stream broke off' : `an answer that is not JSON: ${excerpt(received, 100)}`,
      );
    response.end();
  }

  /** Tries again, after a growing wait, while the API is busy. `refusal` is the body of a final error. */
  private async send(
    { url, headers, body }: GatewayCall,
    signal: AbortSignal,
  ): Promise<{ answer: Response; refusal: string | null }> {
    url.searchParams.delete('key');
    const address = this.provider.baseUrl + url.pathname.replace(/^\/v1(beta)?/, '') + url.search;
    const init = {
      method: 'POST',
      headers: headersFor(headers, this.provider, this.key),
      body,
      signal,
      redirect: 'manual',
    } as const;
    const pause = (status: string, wait: number): Promise<void> => {
      this.tap.onRetry?.(status, wait);
      return sleep(wait, undefined, { signal });
    };
    for (let tries = 1; ; tries++) {
      const answer = await patientFetch(address, init).catch((error: Error) => {
        if (tries === MOST_TRIES || !LOST_CONNECTION.includes(codeOf(error.cause) ?? '')) throw error;
      });
      if (!answer) {
        await pause('a lost connection', waitBefore(tries));
        continue;
      }
      const refusal = answer.ok ? null : await answer.text();
      if (refusal === null || tries === MOST_TRIES || !mayPass(answer, refusal)) return { answer, refusal };
      await pause(`HTTP ${answer.status}`, waitBefore(tries, answer.headers, refusal));
    }
  }
}

/** A gateway to a real model. It holds the key, and an app holds only the gateway's own. */
export function forwardingGateway(provider: Provider, key: string | null, tap: ModelTap): Promise<Gateway> {
  const forwarder = new Forwarder(provider, key, tap);
  return openGateway((call, response) => forwarder.handle(call, response));
}
