import { objectOr } from '../../../base/json.js';
import { typesOf } from '../../../base/schema/shape.js';
import { defineRule, eachTool } from '../core/rule.js';

export const objectBehindRef = defineRule({
  id: 'object-behind-ref',
  severity: 'note',
  needs: 'listing',
  part: 'definitions',
  summary: 'A top-level object input is given by a bare `$ref`. An app has sent such inputs as JSON strings.',
  fix: 'Put "type": "object" beside the $ref, or inline the definition.',
  clients: ['Claude Code'],
  check: eachTool(({ fields, inputSchema }) =>
    fields.flatMap(({ name, schema }) => {
      const { $ref, type } = objectOr(schema);
      if (!$ref || type || !typesOf(inputSchema, schema).includes('object')) return [];
      return {
        path: name,
        message: `gives the object ${name} by a bare $ref, and may get it as a string.`,
        evidence: `"$ref": "${$ref}"`,
      };
    }),
  ),
});
