import { memoize, sum } from '../../../base/lists.js';
import { unusedDefinitions, withoutUnusedDefinitions } from '../../../base/schema/refs.js';
import { formatNumber, listOf, percent, plural } from '../../../base/text.js';
import { definitionTokens, jsonTokens } from '../../../mcp/protocol/tokens.js';
import type { Tool } from '../../../mcp/protocol/tool.js';
import { defineRule, eachTool } from '../core/rule.js';

/** Over the whole server. Less than this is untidy, but wastes too little to warn about. */
const WORTH_A_WARNING = 200;

export const removableTokens: (tool: Tool) => number = memoize(({ inputSchema }: Tool) => {
  const lean = withoutUnusedDefinitions(inputSchema);
  return lean === inputSchema ? 0 : jsonTokens(inputSchema) - jsonTokens(lean);
});

const totalRemovable = memoize((tools: Tool[]) => sum(tools.map(removableTokens)));

export const definitionsUnused = defineRule({
  id: 'definitions-unused',
  severity: 'warning',
  needs: 'listing',
  part: 'cost',
  summary: `An input schema carries \`$defs\` that nothing in it refers to. Under ${WORTH_A_WARNING} tokens in all, it is a note.`,
  fix: 'Give each tool only the $defs that its own schema reaches.',
  check: eachTool((tool, { tools }) => {
    const size = removableTokens(tool);
    if (size <= 0) return null;
    return {
      path: '$defs',
      size,
      severity: totalRemovable(tools) < WORTH_A_WARNING ? 'note' : 'warning',
      message: `carries ${plural(size, 'token')} of $defs that it never uses.`,
      evidence: `unused: ${listOf(unusedDefinitions(tool.inputSchema).map(({ name }) => name ?? ''))}`,
    };
  }),
  summarize: (hits, { tools }) => {
    const removable = sum(hits.map(({ size = 0 }) => size));
    const share = percent(removable / sum(tools.map(definitionTokens)));
    return `${plural(hits.length, 'tool')} carry $defs that they never use: ${formatNumber(removable)} tokens, ${share} of the listing.`;
  },
});
