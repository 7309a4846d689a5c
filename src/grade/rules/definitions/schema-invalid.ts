import type { JsonObject } from '../../../base/json.js';
import { textOf } from '../../../base/json.js';
import { type Dialect, findSchemaFault } from '../../../base/schema/validity.js';
import { defineRule, eachTool, type ToolHit } from '../core/rule.js';

const CLIENTS: Record<Dialect, string[]> = { '2020-12': ['Anthropic API', 'Claude Code'], 'draft-07': ['VS Code'] };

function firstFault(name: string, schema: JsonObject, dialects: Dialect[]): ToolHit[] {
  for (const dialect of dialects) {
    const fault = findSchemaFault(schema, dialect);
    if (!fault) continue;
    const clients = name === 'inputSchema' ? CLIENTS[dialect] : ['apps that check results'];
    const evidence = `${fault.pointer} ${fault.message}`;
    return [
      {
        path: name + fault.pointer,
        clients,
        evidence,
        message: `has an ${name} that is not valid JSON Schema ${dialect}: ${evidence}.`,
      },
    ];
  }
  return [];
}

export const schemaInvalid = defineRule({
  id: 'schema-invalid',
  severity: 'error',
  needs: 'listing',
  part: 'definitions',
  summary:
    'A schema breaks the JSON Schema meta-schema. Input schemas must pass both 2020-12 and draft-07 whatever they ' +
    'declare, since clients check them so. An output schema must pass the dialect that it declares.',
  fix: 'Correct the keyword. For a tuple, give "items" one schema and set "minItems" and "maxItems".',
  clients: Object.values(CLIENTS).flat(),
  check: eachTool(({ inputSchema, outputSchema }) => {
    const declared = textOf(outputSchema?.$schema ?? '2020-12');
    const outputDialects: Dialect[] = /2020-12/.test(declared)
      ? ['2020-12']
      : /draft-0[67]/.test(declared)
        ? ['draft-07']
        : [];
    return [
      ...firstFault('inputSchema', inputSchema, ['2020-12', 'draft-07']),
      ...(outputSchema ? firstFault('outputSchema', outputSchema, outputDialects) : []),
    ];
  }),
});
