import { objectOr } from '../../../base/json.js';
import { excerpt } from '../../../base/text.js';
import { describesInput, hasName } from '../../../mcp/protocol/tool.js';
import { defineRule, eachTool } from '../core/rule.js';

export const inputSchemaMissing = defineRule({
  id: 'input-schema-missing',
  severity: 'error',
  needs: 'listing',
  part: 'definitions',
  summary:
    'The input schema is absent or says nothing, not even `"type": "object"`. An agent cannot know what to send.',
  fix:
    'Publish the real schema, or {"type": "object"} for no inputs. If a library generates it, check that it ' +
    'matches the version of your validator: a zod 3 converter turns zod 4 schemas into this stub.',
  clients: ['Claude Code', 'OpenCode', 'Gemini CLI'],
  check: eachTool((tool) => {
    if (describesInput(tool) || !hasName(tool)) return null;
    const evidence = excerpt(JSON.stringify(objectOr(tool.raw).inputSchema) ?? 'no inputSchema');
    return {
      path: 'inputSchema',
      message: 'has no usable input schema, so apps drop the tool or the whole server.',
      evidence,
    };
  }),
});
