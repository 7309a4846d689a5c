import type { JsonObject } from '../../base/json.js';
import type { Reply } from '../protocol/types.js';
import { isEventStream, readBody, readEvents } from './http-body.js';
import { brokenConnection, failureOf, type HttpEndpoint } from './http-endpoint.js';
import type { SendOptions, Transport, TransportEvents } from './transport.js';

/** Whether this answer to a posted `initialize` is what a server of the older transport gives. */
export const mayBeSse = (reply: Reply | undefined): boolean =>
  reply?.kind === 'http' && [400, 404, 405].includes(reply.status);

/** The HTTP+SSE transport of 2024-11-05: replies come on one stream, whose first event says where to post. */
export class SseTransport implements Transport {
  readonly kind = 'sse';
  private readonly stream = new AbortController();
  private postUrl: Promise<URL | Reply> | null = null;

  constructor(
    private readonly endpoint: HttpEndpoint,
    private readonly events: TransportEvents,
  ) {}

  async send(message: JsonObject, { signal, headers, text }: SendOptions): Promise<Reply | undefined> {
    try {
      this.postUrl ??= this.open();
      const url = await this.postUrl;
      if (!(url instanceof URL)) {
        // Logging in may open the door, so the next message tries again.
        this.postUrl = null;
        return url;
      }
      const response = await this.endpoint.fetch(
        {
          method: 'POST',
          headers: { ...headers, 'content-type': 'application/json' },
          body: text ?? JSON.stringify(message),
          signal,
        },
        url,
      );
      const body = await readBody(response);
      return response.ok ? undefined : { kind: 'http', ...failureOf(response), body };
    } catch (error) {
      return brokenConnection(error);
    }
  }

  private async open(): Promise<URL | Reply> {
    const headers = { accept: 'text/event-stream' };
    const response = await this.endpoint.fetch({ method: 'GET', headers, signal: this.stream.signal });
    if (!response.ok || !isEventStream(response)) {
      return { kind: 'http', ...failureOf(response), body: await readBody(response) };
    }
    return new Promise((resolve) => {
      readEvents(response, ({ event = 'message', data }) => {
        if (event === 'endpoint') resolve(new URL(data, this.endpoint.url));
        else if (event === 'message' && data.trim() !== '') this.events.onText(data);
      })
        .then((): Reply => ({ kind: 'closed', detail: 'ended its event stream', stderr: [] }), brokenConnection)
        .then((reply) => {
          resolve(reply);
          this.events.onEnd(reply);
        });
    });
  }

  async close(): Promise<null> {
    this.stream.abort();
    return null;
  }

  async abort(): Promise<void> {
    await this.close();
  }

  stderr(): string[] {
    return [];
  }
}
