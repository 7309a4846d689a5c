import { memoize } from '../../base/lists.js';
import { countTokens } from '../../base/tokens/tokenizer.js';
import type { Tool } from './tool.js';

export function jsonTokens(value: unknown): number {
  return countTokens(JSON.stringify(value));
}

export const definitionTokens: (tool: Tool) => number = memoize((tool: Tool) => jsonTokens(tool.raw));

/** Apps give the model the name, the description and the input schema, and keep the rest to themselves. */
export const modelFacingTokens: (tool: Tool) => number = memoize(({ name, description, inputSchema }: Tool) =>
  jsonTokens({ name, description, inputSchema }),
);
