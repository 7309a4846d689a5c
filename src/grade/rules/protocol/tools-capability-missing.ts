import { objectOr } from '../../../base/json.js';
import { excerpt } from '../../../base/text.js';
import { defineRule, liveServer } from '../core/rule.js';

export const toolsCapabilityMissing = defineRule({
  id: 'tools-capability-missing',
  severity: 'error',
  needs: 'protocol',
  part: 'definitions',
  summary:
    'The server lists tools but does not declare the `tools` capability. Clients that trust the declaration never ask for them.',
  fix: 'Declare "capabilities": {"tools": {}}.',
  clients: ['apps built on the official SDKs'],
  check: liveServer((_, { evidence: { listing }, tools }) =>
    tools.length === 0 || objectOr(listing.capabilities).tools
      ? null
      : {
          path: 'capabilities',
          message: 'The server has tools, but does not declare the tools capability.',
          evidence: excerpt(JSON.stringify(listing.capabilities)),
        },
  ),
});
