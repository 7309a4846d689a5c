import type { JsonObject } from '../../../base/json.js';
import { describesInput } from '../../../mcp/protocol/tool.js';
import { defineRule, eachTool, type ToolHit } from '../core/rule.js';

/** From this revision on, a result's structured half may be any JSON value. */
const ANY_OUTPUT_SINCE = '2026-07-28';

function rootFault(path: string, schema: JsonObject): ToolHit[] {
  if (schema.type === 'object') return [];
  const evidence = schema.type === undefined ? 'no type' : `"type": ${JSON.stringify(schema.type)}`;
  return [
    {
      path,
      evidence,
      message: `has an ${path} whose root is not "type": "object", so apps drop the tool or the whole server.`,
    },
  ];
}

export const schemaRootType = defineRule({
  id: 'schema-root-type',
  severity: 'error',
  needs: 'listing',
  part: 'definitions',
  summary:
    'The root of an input schema lacks `"type": "object"`. Before protocol 2026-07-28 the same holds for an output schema.',
  fix: 'Put "type": "object" at the root, and move any other value into a property.',
  clients: ['Claude Code', 'OpenCode', 'Gemini CLI'],
  check: eachTool((tool, { evidence }) => {
    const older = (evidence.listing.protocolVersion ?? ANY_OUTPUT_SINCE) < ANY_OUTPUT_SINCE;
    return [
      ...(describesInput(tool) ? rootFault('inputSchema', tool.inputSchema) : []),
      ...(tool.outputSchema && older ? rootFault('outputSchema', tool.outputSchema) : []),
    ];
  }),
});
