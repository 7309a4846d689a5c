import { objectOr, valuesAt } from '../../../base/json.js';
import { excerpt } from '../../../base/text.js';
import { officialFault } from '../../../mcp/protocol/official-schemas.js';
import { hasName } from '../../../mcp/protocol/tool.js';
import { defineRule, eachTool } from '../core/rule.js';

const OBJECT = { type: 'object' };

export const toolMalformed = defineRule({
  id: 'tool-malformed',
  severity: 'error',
  needs: 'listing',
  part: 'definitions',
  summary:
    'An entry of the listing has no name, or a field of the wrong type. Clients that validate the listing then lose every tool.',
  fix: 'Give the field the type that the specification asks for, or leave it out. `null` is not the same as absent.',
  clients: ['apps built on the official SDKs'],
  check: eachTool((tool, { evidence }) => {
    if (!hasName(tool)) return { path: 'name', message: 'has no name.', evidence: excerpt(JSON.stringify(tool.raw)) };
    // Rules of their own look inside the schemas.
    const raw = objectOr(tool.raw);
    const judged = { ...raw, inputSchema: OBJECT, ...(tool.outputSchema && { outputSchema: OBJECT }) };
    const result = { tools: [judged], ttlMs: 0, cacheScope: 'private' };
    const fault = officialFault('tools/list', result, evidence.listing.protocolVersion);
    if (!fault) return null;
    const path = fault.path.replace('tools.0.', '');
    return {
      path,
      message: `has a ${path} that ${fault.problem}.`,
      evidence: excerpt(JSON.stringify(valuesAt(raw, path)[0] ?? raw)),
    };
  }),
});
