import { arrayOr, isObject, type JsonObject, objectOr } from '../../../base/json.js';
import { facetsOf } from '../../../base/schema/shape.js';
import { isDefinition, type SchemaNode } from '../../../base/schema/walk.js';
import { didYouMean } from '../../../base/text.js';
import { inputNodes } from '../../../mcp/protocol/tool.js';
import { defineRule, eachTool } from '../core/rule.js';

const SAME_VALUE = ['allOf', 'anyOf', 'oneOf', 'not', 'if', 'then', 'else', 'dependentSchemas'];

/** A branch such as `oneOf: [{ required: ["code"] }]` leans on the properties of the schemas around it. */
function surrounding(root: JsonObject, node: SchemaNode): JsonObject[] {
  const above = node.parent && SAME_VALUE.includes(node.keyword ?? '') ? surrounding(root, node.parent) : [];
  return [...facetsOf(root, node.schema), ...above];
}

export const requiredUndeclared = defineRule({
  id: 'required-undeclared',
  severity: 'error',
  needs: 'listing',
  part: 'definitions',
  summary:
    '`required` names a property that the schema does not have. The model is never shown an input that it must send.',
  fix: 'Add the property, or take its name out of "required".',
  clients: ['VS Code', 'apps that check arguments'],
  check: eachTool((tool) =>
    inputNodes(tool).flatMap((node) => {
      const required = arrayOr(node.schema.required).filter((name) => typeof name === 'string');
      if (required.length === 0) return [];
      const facets = surrounding(tool.inputSchema, node);
      const declared = facets.flatMap((facet) => Object.keys(objectOr(facet.properties)));
      const isMap = facets.some((facet) => facet.patternProperties || isObject(facet.additionalProperties));
      // A definition with no properties of its own is a mix-in, and a nested one is a free-form object.
      if (isMap || (declared.length === 0 && (isDefinition(node) || node.path !== ''))) return [];
      return required
        .filter((name) => !declared.includes(name))
        .map((name) => ({
          path: node.path ? `${node.path}.${name}` : name,
          message: `requires ${name}, which is not among its properties. ${didYouMean(name, declared)}`.trim(),
          evidence: `"required": ${JSON.stringify(required)}`,
        }));
    }),
  ),
});
