import { fit } from '../../../base/schema/fit.js';
import { excerpt } from '../../../base/text.js';
import { inputNodes } from '../../../mcp/protocol/tool.js';
import { defineRule, eachTool, type ToolHit } from '../core/rule.js';

export const defaultInvalid = defineRule({
  id: 'default-invalid',
  severity: 'warning',
  needs: 'listing',
  part: 'definitions',
  summary: "An input's `default` does not fit its own schema. Models copy defaults, and are then refused.",
  fix: 'Correct the default or remove it. For null, add "null" to the type.',
  clients: ['apps that check arguments'],
  check: eachTool((tool) =>
    inputNodes(tool).flatMap(({ schema, path }): ToolHit | [] => {
      if (schema.default === undefined) return [];
      const result = fit(schema, schema.default, { root: tool.inputSchema });
      if (result.verdict === 'unknown' && result.limit)
        return { unchecked: true, message: `has a default for ${path} that is slow to check`, evidence: result.limit };
      if (result.verdict !== 'misfit') return [];
      const value = excerpt(JSON.stringify(schema.default), 40);
      return {
        path,
        message: `gives ${path} the default ${value}, which its own schema refuses.`,
        evidence: excerpt(result.reason),
      };
    }),
  ),
});
