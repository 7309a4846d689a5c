import type { JsonObject } from '../../../base/json.js';
import { resolveRef, withoutUnusedDefinitions } from '../../../base/schema/refs.js';
import { objectNodes, walk } from '../../../base/schema/walk.js';
import { defineRule, eachTool, type ToolHit } from '../core/rule.js';

function danglingIn(name: string, root: JsonObject): ToolHit[] {
  return objectNodes(walk(withoutUnusedDefinitions(root))).flatMap(({ schema: { $ref }, path }) => {
    if (typeof $ref !== 'string' || resolveRef(root, $ref) !== undefined) return [];
    const why = $ref.startsWith('#') ? 'is not in the schema' : 'is outside the schema, where clients do not look';
    return {
      path,
      evidence: `"$ref": ${JSON.stringify($ref)}`,
      message: `has a $ref at ${path || 'the root'} of its ${name} whose target ${why}.`,
    };
  });
}

export const refDangling = defineRule({
  id: 'ref-dangling',
  severity: 'error',
  needs: 'listing',
  part: 'definitions',
  summary: 'A `$ref` points to nothing in its own schema. Each tool is sent alone, and clients fetch nothing.',
  fix: 'Inline the definition, or add it to the "$defs" of this schema.',
  clients: ['apps that check arguments or results'],
  check: eachTool(({ inputSchema, outputSchema }) => [
    ...danglingIn('inputSchema', inputSchema),
    ...danglingIn('outputSchema', outputSchema ?? {}),
  ]),
});
