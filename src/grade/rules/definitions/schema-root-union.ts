import { excerpt } from '../../../base/text.js';
import { LIMITS } from '../core/limits.js';
import { defineRule, eachTool } from '../core/rule.js';

export const schemaRootUnion = defineRule({
  id: 'schema-root-union',
  severity: 'error',
  needs: 'listing',
  part: 'definitions',
  summary: 'An input schema has `oneOf`, `anyOf` or `allOf` at its root. The same inside a property is fine.',
  fix: 'List every input under "properties", say in the description which go together, and check that in the handler.',
  clients: LIMITS.rootKeywords.clients,
  check: eachTool(({ inputSchema }) =>
    LIMITS.rootKeywords.value
      .filter((keyword) => keyword in inputSchema)
      .map((keyword) => ({
        path: keyword,
        message: `has ${keyword} at the root of its input schema, which makes model APIs refuse the whole request.`,
        evidence: excerpt(JSON.stringify(inputSchema[keyword])),
      })),
  ),
});
