import { facetsOf, ownTypes } from '../../../base/schema/shape.js';
import { excerpt } from '../../../base/text.js';
import { inputNodes } from '../../../mcp/protocol/tool.js';
import { defineRule, eachTool } from '../core/rule.js';

export const arrayItemsMissing = defineRule({
  id: 'array-items-missing',
  severity: 'error',
  needs: 'listing',
  part: 'definitions',
  summary: 'An array in an input schema, at any depth, has no `items`.',
  fix: 'Add "items" with the type of the elements. {} allows any.',
  clients: ['OpenAI API', 'VS Code'],
  check: eachTool((tool) =>
    inputNodes(tool)
      .filter(({ schema, keyword }) => ownTypes(schema).includes('array') && keyword !== 'not' && keyword !== 'if')
      .filter(({ schema }) => facetsOf(tool.inputSchema, schema).every((facet) => facet.items === undefined))
      .map(({ path, schema }) => ({
        path,
        message: `has an array with no "items" at ${path}, which makes the whole request fail.`,
        evidence: excerpt(JSON.stringify(schema)),
      })),
  ),
});
