import { arrayOr } from '../../../base/json.js';
import type { ObjectNode } from '../../../base/schema/walk.js';
import { excerpt } from '../../../base/text.js';
import { inputNodes } from '../../../mcp/protocol/tool.js';
import { LIMITS } from '../core/limits.js';
import { defineRule, eachTool, type ToolHit } from '../core/rule.js';

function constructOf({ schema, keyword }: ObjectNode): string | null {
  if (arrayOr(schema.enum).includes('')) return 'an empty string in an enum';
  if (schema.enum && !schema.type) return 'an enum with no type';
  return keyword === 'items' && Array.isArray(schema.type) ? 'a list of types' : null;
}

export const geminiConstruct = defineRule({
  id: 'gemini-construct',
  severity: 'note',
  needs: 'listing',
  part: 'definitions',
  summary:
    'A legal construct that has made requests to Gemini fail: an empty enum value, an enum with no type, a list of ' +
    'types in `items`, or a name that opens with a digit or `-`. With `--profile gemini` it is a warning.',
  fix: 'Give each enum one type and no empty value, give "items" one type, and start names with a letter.',
  clients: LIMITS.nameStart.clients,
  check: eachTool((tool, { profiles }) => {
    const hits = inputNodes(tool).flatMap((node): ToolHit[] => {
      const construct = constructOf(node);
      const { path, schema } = node;
      return construct
        ? [
            {
              path,
              message: `has ${construct} at ${path}, which Gemini has refused.`,
              evidence: excerpt(JSON.stringify(schema)),
            },
          ]
        : [];
    });
    if (LIMITS.nameCharacters.value.test(tool.name) && !LIMITS.nameStart.value.test(tool.name)) {
      hits.push({
        path: 'name',
        message: 'has a name that Gemini refuses for its first character.',
        evidence: tool.name,
      });
    }
    return hits.map((hit) => ({ ...hit, severity: profiles.includes('gemini') ? 'warning' : 'note' }));
  }),
});
