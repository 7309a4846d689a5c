import { LIMITS } from '../core/limits.js';
import { defineRule, eachTool } from '../core/rule.js';

export const inputNameRefused = defineRule({
  id: 'input-name-refused',
  severity: 'error',
  needs: 'listing',
  part: 'definitions',
  summary: 'The name of a top-level input has characters, or a length, that a model API refuses.',
  fix: 'Rename it with letters, digits and _ only, and map it back in the handler.',
  clients: LIMITS.inputName.clients,
  check: eachTool(({ fields }) =>
    fields
      .filter(({ name }) => !LIMITS.inputName.value.test(name))
      .map(({ name }) => ({
        path: name,
        message: `has an input named "${name}", which loses the tool or the whole request.`,
        evidence: `"${name}" does not match ${LIMITS.inputName.value.source}`,
      })),
  ),
});
