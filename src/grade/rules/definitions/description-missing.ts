import { objectOr } from '../../../base/json.js';
import { hasName } from '../../../mcp/protocol/tool.js';
import { isDescribed } from '../core/prose.js';
import { defineRule, eachTool } from '../core/rule.js';

export const descriptionMissing = defineRule({
  id: 'description-missing',
  severity: 'warning',
  needs: 'listing',
  part: 'definitions',
  summary: 'A tool has no description. The model must choose it by name alone, and a tool search has nothing to match.',
  fix: 'Write one or two sentences: what the tool does, and what it returns.',
  check: eachTool((tool) => {
    if (isDescribed(tool) || !hasName(tool)) return null;
    return {
      path: 'description',
      message: 'has no description.',
      evidence: JSON.stringify(objectOr(tool.raw).description) ?? 'no description',
    };
  }),
});
