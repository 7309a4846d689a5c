import { sum } from '../../base/lists.js';
import { countTokens } from '../../base/tokens/tokenizer.js';
import type { ModelRequest, Part } from './wires/types.js';

function textOfPart(part: Part): string {
  if (part.type === 'call') return `${part.name} ${JSON.stringify(part.input)}`;
  return part.type === 'media' ? '' : part.text;
}

/** All that the model reads, piece by piece. IDs and settings are left out, and so are tools that it has not loaded. */
export function textsOf({ messages, tools }: ModelRequest): string[] {
  const definitions = tools.filter(({ deferred }) => !deferred);
  return [
    ...messages.flatMap(({ parts }) => parts.map(textOfPart)),
    ...definitions.map(({ name, description, schema }) => JSON.stringify({ name, description, schema })),
  ];
}

export const tokensOf = (request: ModelRequest): number => sum(textsOf(request).map((text) => countTokens(text)));

export interface Delivered {
  text: string;
  media: number;
  isError: boolean;
}

export const partsSinceModel = ({ messages }: ModelRequest): Part[] =>
  messages.slice(messages.findLastIndex(({ role }) => role === 'model') + 1).flatMap(({ parts }) => parts);

/** What came back for the model's last call, or `null` if the request holds no result since then. */
export function lastResult(request: ModelRequest): Delivered | null {
  const parts = partsSinceModel(request);
  const results = parts.filter((part) => part.type === 'result');
  if (results.length === 0) return null;
  return {
    text: results.map(({ text }) => text).join('\n'),
    // An API that has no room for an image in a result gets it in a message of its own.
    media: sum(results.map(({ media }) => media)) + parts.filter(({ type }) => type === 'media').length,
    isError: results.some(({ isError }) => isError),
  };
}
