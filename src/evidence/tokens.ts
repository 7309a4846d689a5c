import { memoize } from '../base/lists.js';
import { readReply } from './reply.js';
import { countTokens } from './tokenizer.js';
import type { Tool } from './tool.js';
import type { Call } from './types.js';

export function jsonTokens(value: unknown): number {
  return countTokens(JSON.stringify(value));
}

export const definitionTokens: (tool: Tool) => number = memoize((tool: Tool) => jsonTokens(tool.raw));

/** Apps give the model the name, the description and the input schema, and keep the rest to themselves. */
export const modelFacingTokens: (tool: Tool) => number = memoize(({ name, description, inputSchema }: Tool) =>
  jsonTokens({ name, description, inputSchema }),
);

/** An app shows the model the text or the structured half, so a reply costs the larger. Images and audio count for nothing. */
export const replyTokens: (call: Call) => number = memoize((call: Call) => {
  const { text, structured } = readReply(call.reply);
  const withoutMedia = JSON.stringify(structured, (key, value) =>
    (key === 'data' || key === 'blob') && typeof value === 'string' && /^[\w+/=]{200}/.test(value) ? '' : value,
  );
  return Math.max(countTokens(text), countTokens(withoutMedia ?? ''));
});
