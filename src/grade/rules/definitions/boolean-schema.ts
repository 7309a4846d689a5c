import type { JsonObject } from '../../../base/json.js';
import { walk } from '../../../base/schema/walk.js';
import { defineRule, eachTool, type ToolHit } from '../core/rule.js';

function booleansIn(name: string, root: JsonObject): ToolHit[] {
  return walk(root)
    .filter(({ schema, keyword, parent }) => typeof schema === 'boolean' && keyword === 'properties' && !parent?.parent)
    .map(({ schema, path }) => ({
      path: `${name}.properties.${path}`,
      message: `has a bare ${schema} as the schema of ${path} in its ${name}, where some clients demand an object.`,
      evidence: `"${path}": ${schema}`,
    }));
}

export const booleanSchema = defineRule({
  id: 'boolean-schema',
  severity: 'warning',
  needs: 'listing',
  part: 'definitions',
  summary:
    'A top-level property has `true` or `false` for a schema. That is valid JSON Schema, but some clients refuse the listing.',
  fix: 'Write {} for "any value", or better, the real type. Remove a property that is false.',
  clients: ['Claude Code'],
  check: eachTool(({ inputSchema, outputSchema }) => [
    ...booleansIn('inputSchema', inputSchema),
    ...booleansIn('outputSchema', outputSchema ?? {}),
  ]),
});
