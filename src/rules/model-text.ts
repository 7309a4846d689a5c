import { leaves } from '../base/json.js';
import type { Context, Hit, ToolHit } from './rule.js';

/** Runs `check` on every text that a server puts before a model: its instructions, and each string of each definition. */
export function eachText({ evidence, tools }: Context, check: (text: string) => ToolHit | null): Hit[] {
  const inInstructions = check(evidence.listing.instructions ?? '');
  const inTools = tools.flatMap((tool) =>
    leaves(tool.raw).flatMap(({ path, value }) => {
      const hit = typeof value === 'string' ? check(value) : null;
      return hit ? { ...hit, tool: tool.name, path: path.join('.') } : [];
    }),
  );
  if (!inInstructions) return inTools;
  return [
    {
      ...inInstructions,
      tool: null,
      path: 'instructions',
      message: `The text of the instructions ${inInstructions.message}`,
    },
    ...inTools,
  ];
}
