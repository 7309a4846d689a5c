import { UsageError } from '../../base/errors.js';
import { didYouMean, listOf } from '../../base/text.js';
import { inputNodes, type Tool } from './tool.js';

export function requireTools(flag: string, names: string[], tools: Tool[]): void {
  const known = tools.map((tool) => tool.name);
  const unknown = names.find((name) => !known.includes(name));
  if (unknown === undefined) return;
  throw new UsageError(
    `${flag} names ${unknown}, which the server does not list.`,
    `${didYouMean(unknown, known)}It lists ${listOf(known, 8) || 'nothing'}.`,
  );
}

/** The names of a tool's inputs, at any depth. */
export const inputNamesOf = (name: string, tools: Tool[]): string[] =>
  tools
    .filter((tool) => tool.name === name)
    .flatMap(inputNodes)
    .flatMap((node) => node.name ?? []);

export function requireInputs(owner: string, tool: string, names: string[], known: string[]): void {
  const unknown = names.find((name) => !known.includes(name));
  if (unknown === undefined) return;
  throw new UsageError(
    `${owner} names the input ${unknown}, which ${tool} does not have.`,
    `${didYouMean(unknown, known)}Its inputs: ${known.join(', ')}.`,
  );
}
