import { quote } from '../../../base/text.js';
import { topInputs } from '../../../mcp/effects/roles.js';
import { readsButForHints } from '../../../mcp/effects/tool-class.js';
import { wordingOf } from '../../../mcp/effects/verbs.js';
import { defineRule, eachTool } from '../core/rule.js';

export const readMarkedDestructive = defineRule({
  id: 'read-marked-destructive',
  severity: 'warning',
  needs: 'listing',
  part: 'definitions',
  summary:
    'Both the name and the description of a tool say that it reads, yet it is marked destructive. Apps then ask the user before every call.',
  fix: 'If it changes nothing, set readOnlyHint to true and drop destructiveHint.',
  check: eachTool((tool) => {
    const { all, lead } = wordingOf(tool);
    const reads = lead?.action === 'read' && all.some((verb) => verb.action === 'read');
    if (!tool.hints.destructive || tool.hints.readOnly || !reads) return null;
    // An optional path is often a file to write the result to.
    if (!readsButForHints(tool) || topInputs(tool).some(({ role, required }) => role === 'path' && !required))
      return null;
    return {
      path: 'annotations.destructiveHint',
      message: 'only reads, by its own words, yet is marked destructive.',
      evidence: quote(tool.description, 100),
    };
  }),
});
