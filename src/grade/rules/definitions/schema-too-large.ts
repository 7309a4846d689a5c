import { withoutUnusedDefinitions } from '../../../base/schema/refs.js';
import { formatNumber } from '../../../base/text.js';
import type { AppResult } from '../../infer/apps/types.js';
import { isRefuted } from '../core/app-rule.js';
import { LIMITS } from '../core/limits.js';
import { defineRule, eachTool } from '../core/rule.js';

export const schemaTooLarge = defineRule({
  id: 'schema-too-large',
  severity: 'warning',
  needs: 'listing',
  part: 'definitions',
  summary:
    'An input schema is so large that an app strips the descriptions of its inputs. Unused definitions are left to `definitions-unused`.',
  fix: 'Shorten the descriptions of the inputs, or split the tool.',
  clients: LIMITS.schemaBytes.clients,
  check: eachTool(({ name, inputSchema }, context) => {
    const size = Buffer.byteLength(JSON.stringify(withoutUnusedDefinitions(inputSchema)));
    const most = LIMITS.schemaBytes.value;
    const keptDescriptions = ({ tools }: AppResult): boolean =>
      tools?.some(
        (tool) =>
          tool.name === name &&
          tool.seenAs &&
          !tool.schemaChanges.some(({ keyword }) => ['description', 'input'].includes(keyword)),
      ) ?? false;
    if (size <= most || isRefuted(context, LIMITS.schemaBytes.clients, keptDescriptions)) return null;
    const evidence = `${formatNumber(size)} bytes`;
    return {
      path: 'inputSchema',
      size,
      evidence,
      message: `has an input schema of ${evidence}. Past ${formatNumber(most)}, its descriptions are stripped.`,
    };
  }),
});
