import { groupBy, unique } from '../../../base/lists.js';
import { listOf } from '../../../base/text.js';
import { stemsOf, wordsOf } from '../../../base/words.js';
import type { Tool } from '../../../mcp/protocol/tool.js';
import { defineRule, wholeServer } from '../core/rule.js';

function clashes(tools: Tool[], keyOf: (tool: Tool) => string): string[][] {
  const groups = [...groupBy(tools, keyOf)].filter(([key]) => key !== '');
  return groups.map(([, group]) => unique(group.map(({ name }) => name))).filter((names) => names.length > 1);
}

export const toolsAlike = defineRule({
  id: 'tools-alike',
  severity: 'note',
  needs: 'listing',
  part: 'definitions',
  summary: 'Two tools have the same description, or names made of the same words. A family of similar names is fine.',
  fix: 'Say in each description what sets the tool apart, or merge the tools.',
  check: wholeServer(({ tools }) => [
    ...clashes(tools, ({ description }) => stemsOf(description).join(' ')).map((names) => ({
      message: `${listOf(names)} have the same description.`,
      evidence: listOf(names, 20),
      between: names,
    })),
    ...clashes(tools, ({ name }) => wordsOf(name).join(' ')).map((names) => ({
      message: `${listOf(names)} differ only in spelling.`,
      evidence: listOf(names, 20),
      between: names,
    })),
  ]),
});
