import { quote } from '../../../base/text.js';
import { isListTool } from '../../../mcp/effects/verbs.js';
import { inputsFor } from '../../infer/model/inputs.js';
import { emptinessOf } from '../../infer/replies/answers.js';
import { saysNotFound } from '../../infer/replies/error-words.js';
import { reportsFaults } from '../../infer/verdicts/invalid.js';
import { defineRule, eachCall } from '../core/rule.js';

export const missAsSuccess = defineRule({
  id: 'miss-as-success',
  severity: 'note',
  needs: 'calls',
  part: 'none',
  summary:
    'Asked for a record that does not exist, a tool says so without `isError`. Or it answers for a database, a table or a namespace that does ' +
    'not exist as for an empty one, so that an agent cannot see its typo.',
  fix: 'Return an error that says that there is no such thing, and how to find those that there are.',
  check: eachCall(({ call, tool, reading, verdict }) => {
    if (call.purpose !== 'unknown-id' || reading.status !== 'ok' || verdict.outcome !== 'pass' || reportsFaults(tool))
      return null;
    const input = inputsFor(tool, 'scope', 'key').find(({ slot }) => slot.path === call.varied);
    const hit = { path: call.varied ?? undefined, evidence: quote(reading.text) };
    if (
      input &&
      reading.text.length < 600 &&
      saysNotFound(reading.text) &&
      (!isListTool(tool) || input.role === 'path')
    )
      return { ...hit, message: `says that there is no such ${input.slot.name}, but does not set isError.` };
    const isSilent = input?.depth != null && emptinessOf(call) !== null && !saysNotFound(reading.text);
    return isSilent
      ? { ...hit, cause: 'scope', message: `answers for a ${input.thing} that does not exist as for an empty one.` }
      : null;
  }),
});
