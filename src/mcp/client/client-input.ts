// What we answer when a server asks its client for something.
import { type Json, type JsonObject, objectOr, stringOr } from '../../base/json.js';
import { resultOf } from '../protocol/reply.js';
import type { Reply } from '../protocol/types.js';

/** What the user fills into a server's form, over its defaults, or else how they turn it down. */
export type Elicit = JsonObject | 'decline' | 'cancel';

export const ELICITATION = 'elicitation/create';
const MAX_ROUNDS = 10;

/** Gives the result for a request of the server's, or `null` if we have none. */
export type Answerer = (method: string, params: JsonObject) => JsonObject | null;

export function elicitResult(script: Elicit, { mode, requestedSchema }: JsonObject): JsonObject {
  if (typeof script === 'string') return { action: script };
  if (mode === 'url') return { action: 'decline' };
  const defaults = Object.entries(objectOr(objectOr(requestedSchema).properties)).map(([name, field]) => [
    name,
    objectOr(field).default,
  ]);
  return { action: 'accept', content: { ...Object.fromEntries(defaults), ...script } };
}

/** `null` if one of them cannot be answered. */
export function responsesTo(inputRequests: Json | undefined, answer: Answerer): JsonObject | null {
  const responses = Object.entries(objectOr(inputRequests)).map(([key, request]) => {
    const { method, params } = objectOr(request);
    return [key, answer(stringOr(method, ''), objectOr(params))] as const;
  });
  return responses.every(([, response]) => response !== null) ? Object.fromEntries(responses) : null;
}

/** Sends a request again for as long as the server says `input_required`, and we can answer. */
export async function followInputRequired(
  send: (more: JsonObject) => Promise<Reply>,
  answer: Answerer,
): Promise<Reply> {
  let reply = await send({});
  for (let round = 0; round < MAX_ROUNDS && resultOf(reply).resultType === 'input_required'; round++) {
    const { inputRequests, requestState } = resultOf(reply);
    const responses = responsesTo(inputRequests, answer);
    const isAsked = Object.keys(responses ?? {}).length > 0;
    if (!responses || (!isAsked && typeof requestState !== 'string')) break;
    reply = await send({ ...(isAsked && { inputResponses: responses }), requestState });
  }
  return reply;
}
