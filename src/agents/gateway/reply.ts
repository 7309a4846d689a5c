import { createParser } from 'eventsource-parser';
import { isObject, type JsonObject, parseJson } from '../../base/json.js';
import { objectsIn } from './wires/parts.js';

const LAST_EVENTS: unknown[] = ['message_stop', 'response.completed', 'response.incomplete'];

export interface ModelReply {
  /** Its one body, or its events. */
  messages: JsonObject[];
  isWhole: boolean;
}

const isLast = ({ type, choices, candidates }: JsonObject): boolean =>
  LAST_EVENTS.includes(type) ||
  objectsIn(choices ?? candidates).some(({ finish_reason, finishReason }) => finish_reason ?? finishReason);

/** Reads what a model API sent. The end of a stream is told by its events, since a model may say any word. */
export function readModelReply(text: string, isStream: boolean): ModelReply {
  const payloads = isStream ? [] : [text];
  if (isStream) createParser({ onEvent: ({ data }) => payloads.push(data) }).feed(`${text}\n\n`);
  const messages = payloads.flatMap((payload): unknown => parseJson(payload)).filter(isObject);
  const hasEnded = !isStream || messages.some(isLast) || payloads.some((payload) => payload.startsWith('[DONE]'));
  return { messages, isWhole: messages.length > 0 && hasEnded };
}
