import { lostAll } from '../../infer/apps/app-results.js';
import { appRule } from '../core/app-rule.js';
import { inputNameRefused } from '../definitions/input-name-refused.js';
import { inputSchemaMissing } from '../definitions/input-schema-missing.js';
import { nameCharacters } from '../definitions/name-characters.js';
import { nameDuplicate } from '../definitions/name-duplicate.js';
import { nameTooLong } from '../definitions/name-too-long.js';
import { schemaInvalid } from '../definitions/schema-invalid.js';
import { schemaRootType } from '../definitions/schema-root-type.js';
import { schemaRootUnion } from '../definitions/schema-root-union.js';
import { toolMalformed } from '../definitions/tool-malformed.js';
import { listingPaged } from '../protocol/listing-paged.js';

export const appToolLost = appRule({
  id: 'app-tool-lost',
  severity: 'error',
  summary: 'An app never shows its model a tool, even when the model looks it up. Its other tools arrive.',
  fix: 'Simplify its name and input schema until it arrives. An app gives no reason for dropping a tool.',
  explainedBy: [
    toolMalformed,
    inputSchemaMissing,
    schemaRootType,
    inputNameRefused,
    nameDuplicate,
    nameTooLong,
    schemaInvalid,
    schemaRootUnion,
    nameCharacters,
    listingPaged,
  ],
  findIn(app) {
    const tools = app.tools ?? [];
    const lost = lostAll(app) ? [] : tools.filter(({ seenAs }) => seenAs === null);
    const evidence = `${tools.length - lost.length} of ${tools.length} tools arrived`;
    return lost.map(({ name }) => ({ tool: name, evidence, says: (apps) => `never reaches the model in ${apps}.` }));
  },
});
