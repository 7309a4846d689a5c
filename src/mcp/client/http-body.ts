import { createParser } from 'eventsource-parser';
import { MAX_MESSAGE_BYTES } from './transport.js';

export const isTooLarge = (error: unknown): boolean => error instanceof TooLarge;

export async function readBody(response: Response, most: number = MAX_MESSAGE_BYTES): Promise<string> {
  let body = '';
  for await (const chunk of textChunks(response)) {
    body += chunk;
    if (body.length > most) throw new TooLarge(`it sent more than ${most / 2 ** 20} MiB`);
  }
  return body;
}

export class TooLarge extends Error {}

export function isEventStream(response: Response): boolean {
  return response.headers.get('content-type')?.toLowerCase().startsWith('text/event-stream') ?? false;
}

async function* textChunks(response: Response): AsyncGenerator<string> {
  const decoder = new TextDecoder();
  for await (const chunk of response.body ?? []) yield decoder.decode(chunk, { stream: true });
}

export async function readEvents(
  response: Response,
  onEvent: (event: { id?: string; event?: string; data: string }) => void,
  onRetry?: (milliseconds: number) => void,
): Promise<void> {
  let pending = 0;
  const parser = createParser({
    onRetry,
    onEvent: (event) => {
      pending = 0;
      onEvent(event);
    },
  });
  for await (const chunk of textChunks(response)) {
    pending += chunk.length;
    if (pending > MAX_MESSAGE_BYTES) throw new TooLarge();
    parser.feed(chunk);
  }
}
