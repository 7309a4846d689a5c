import { createParser } from 'eventsource-parser';
import { UsageError } from '../../base/errors.js';
import { isObject, type Json, type JsonObject, parseJson } from '../../base/json.js';

export const isMessage = (value: Json | undefined): value is JsonObject => isObject(value) && 'jsonrpc' in value;

function eventsIn(text: string): string[] {
  const events: string[] = [];
  // A saved stream often lacks the empty line that ends its last event.
  createParser({ onEvent: ({ data }) => events.push(data) }).feed(`${text}\n\n`);
  return events;
}

/**
 * The JSON-RPC messages in a captured session: an event stream, or one message after another. HTTP headers and log
 * lines around them are passed over.
 */
export function capturedMessages(text: string, path: string): JsonObject[] {
  const isStream = /^data:/m.test(text);
  const parts = (isStream ? eventsIn(text) : text.split(/^(?=\{)/m)).filter((part) => part.startsWith('{'));
  const values = parts.map((part) => parseJson(part) ?? parseJson(part.split('\n', 1)[0] ?? ''));
  const messages = values.filter(isMessage);
  // It may have been a page, and the rest would then pass for the whole listing.
  const damaged = parts.findIndex((part, index) => values[index] === undefined && /"(jsonrpc|result)"/.test(part));
  if (damaged !== -1 && (isStream || messages.length > 0))
    throw new UsageError(
      `Message ${damaged + 1} in ${path} is not valid JSON.`,
      'It may have been cut short. Save the session again, or give the command or URL of the server.',
    );
  return messages;
}
