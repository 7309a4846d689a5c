import { lostAll } from '../../infer/apps/app-results.js';
import { appRule } from '../core/app-rule.js';
import { inputNameRefused } from '../definitions/input-name-refused.js';
import { inputSchemaMissing } from '../definitions/input-schema-missing.js';
import { schemaRootType } from '../definitions/schema-root-type.js';
import { toolMalformed } from '../definitions/tool-malformed.js';

export const appServerLost = appRule({
  id: 'app-server-lost',
  severity: 'error',
  summary:
    "None of the tools reaches an app's model. Either the server refused the app's handshake, or the app threw the " +
    'listing away while it shows that of a known good server.',
  fix: 'Check each tool against the MCP schema. One bad entry makes some apps drop the whole listing.',
  explainedBy: [toolMalformed, inputSchemaMissing, schemaRootType, inputNameRefused],
  findIn(app) {
    if (!lostAll(app)) return [];
    const says = (apps: string): string => `None of the tools reaches the model in ${apps}.`;
    if (app.refusal === null) return [{ tool: null, says, evidence: 'the listing was sent, and no tool arrived' }];
    const fix = 'Answer initialize as well as server/discover. Many apps know only the older handshake.';
    const isHandshake = app.refusal.startsWith('initialize');
    return [
      {
        tool: null,
        says,
        cause: 'refusal',
        evidence: `the server refused ${app.refusal}`,
        fix: isHandshake ? fix : 'Answer tools/list for any client.',
      },
    ];
  },
});
