import { isObject, type Json, objectOr } from '../../../base/json.js';
import { excerpt } from '../../../base/text.js';
import { hasName } from '../../../mcp/protocol/tool.js';
import { defineRule, eachTool, type ToolHit } from '../core/rule.js';

const HINTS = ['readOnlyHint', 'destructiveHint', 'idempotentHint', 'openWorldHint'];

function mistyped(path: string, value: Json | undefined, type: 'string' | 'boolean' | 'object'): ToolHit[] {
  if (value === undefined || (type === 'object' ? isObject(value) : typeof value === type)) return [];
  return [{ path, message: `has a ${path} that is not of type ${type}.`, evidence: excerpt(JSON.stringify(value)) }];
}

export const toolMalformed = defineRule({
  id: 'tool-malformed',
  severity: 'error',
  needs: 'listing',
  part: 'definitions',
  summary:
    'An entry of the listing has no name, or a field of the wrong type. Clients that validate the listing then lose every tool.',
  fix: 'Give the field the type that the specification asks for, or leave it out. `null` is not the same as absent.',
  clients: ['apps built on the official SDKs'],
  check: eachTool((tool) => {
    if (!hasName(tool)) return { path: 'name', message: 'has no name.', evidence: excerpt(JSON.stringify(tool.raw)) };
    const { description, title, annotations, outputSchema } = objectOr(tool.raw);
    return [
      ...mistyped('description', description, 'string'),
      ...mistyped('title', title, 'string'),
      ...mistyped('outputSchema', outputSchema, 'object'),
      ...mistyped('annotations', annotations, 'object'),
      ...HINTS.flatMap((hint) => mistyped(`annotations.${hint}`, objectOr(annotations)[hint], 'boolean')),
    ];
  }),
});
