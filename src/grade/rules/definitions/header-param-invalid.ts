import { headerParams } from '../../../base/schema/header-params.js';
import { defineRule, eachTool } from '../core/rule.js';

export const headerParamInvalid = defineRule({
  id: 'header-param-invalid',
  severity: 'error',
  needs: 'listing',
  part: 'definitions',
  summary: "An input's `x-mcp-header` breaks the specification, which then obliges HTTP clients to drop the tool.",
  fix: 'Use a header name of its own, on a string, integer or boolean that is reached through "properties" alone.',
  clients: ['every client over HTTP'],
  check: eachTool(({ inputSchema }) =>
    headerParams(inputSchema).flatMap(({ header, path, fault }) =>
      fault
        ? { path, message: `has an x-mcp-header at ${path} that ${fault}.`, evidence: `"x-mcp-header": "${header}"` }
        : [],
    ),
  ),
});
