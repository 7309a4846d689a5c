import { hasName } from '../../../mcp/protocol/tool.js';
import { LIMITS } from '../core/limits.js';
import { defineRule, eachTool } from '../core/rule.js';

export const nameCharacters = defineRule({
  id: 'name-characters',
  severity: 'error',
  needs: 'listing',
  part: 'definitions',
  summary:
    'A tool name has characters other than letters, digits, `_` and `-`. A dot, which MCP allows and most apps rewrite, is a warning.',
  fix: 'Rename the tool with letters, digits, _ and - only.',
  clients: LIMITS.nameCharacters.clients,
  check: eachTool((tool) => {
    const allowed = LIMITS.nameCharacters.value;
    if (!hasName(tool) || allowed.test(tool.name)) return null;
    const refused = [...new Set(tool.name)].filter((character) => !allowed.test(character)).join('');
    return {
      path: 'name',
      severity: refused === '.' ? 'warning' : 'error',
      message: `has "${refused}" in its name, which model APIs refuse unless the app rewrites it.`,
      evidence: JSON.stringify(tool.name),
    };
  }),
});
