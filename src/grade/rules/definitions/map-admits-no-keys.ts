import { objectOr } from '../../../base/json.js';
import { excerpt } from '../../../base/text.js';
import { inputNodes } from '../../../mcp/protocol/tool.js';
import { defineRule, eachTool } from '../core/rule.js';

export const mapAdmitsNoKeys = defineRule({
  id: 'map-admits-no-keys',
  severity: 'error',
  needs: 'listing',
  part: 'definitions',
  summary:
    'An object is meant as a free-form map, since it has `propertyNames`, yet `additionalProperties: false` leaves it only `{}`.',
  fix: 'Set "additionalProperties" to the schema of the values, or to true.',
  clients: ['apps and gateways that check arguments'],
  check: eachTool((tool) =>
    inputNodes(tool)
      .filter(({ schema }) => schema.propertyNames && schema.additionalProperties === false)
      .filter(
        ({ schema }) =>
          Object.keys({ ...objectOr(schema.properties), ...objectOr(schema.patternProperties) }).length === 0,
      )
      .map(({ path, schema }) => ({
        path,
        message: `has a map at ${path || 'the root'} that admits no keys, so only {} is valid there.`,
        evidence: excerpt(JSON.stringify(schema)),
      })),
  ),
});
