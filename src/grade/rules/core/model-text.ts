import { leaves } from '../../../base/json.js';
import { memoize } from '../../../base/lists.js';
import type { Tool } from '../../../mcp/protocol/tool.js';
import type { Hit, RuleContext, ToolHit } from './rule.js';

const leavesOf = memoize(({ raw }: Tool) => leaves(raw));

/** Runs `check` on every text that a server puts before a model: its instructions, and each string of each definition. */
export function eachText({ evidence, tools }: RuleContext, check: (text: string) => ToolHit | null): Hit[] {
  const inInstructions = check(evidence.listing.instructions ?? '');
  // Tools repeat most of one another's texts.
  const known = new Map<string, ToolHit | null>();
  const inTools: Hit[] = [];
  for (const tool of tools) {
    for (const { path, value } of leavesOf(tool)) {
      if (typeof value !== 'string') continue;
      if (!known.has(value)) known.set(value, check(value));
      const hit = known.get(value);
      if (hit) inTools.push({ ...hit, tool: tool.name, path: path.join('.') });
    }
  }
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
