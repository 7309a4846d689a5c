import type { Json } from '../../../base/json.js';
import { accepts } from '../../../base/schema/sample.js';
import { STATED_DEFAULT } from '../../../lexicon/inputs.js';
import { isAddressRole } from '../../../mcp/effects/roles.js';
import type { InputModel } from '../../infer/model/inputs.js';
import { broughtData } from '../../infer/replies/answers.js';
import { recordsIn, steadyText } from '../../infer/replies/records.js';
import { variableInputs } from '../arguments/variations.js';
import { coerce } from '../values/given.js';
import { inputProbe } from './core/define.js';
import { descriptionOf, fromTheStart, isConditional } from './core/list-inputs.js';
import { fail, MORE_RECORDS, type ProbeOutcome, pass, STILL_DATA, unknown } from './core/outcome.js';
import { type ReadFixture, rowsOf, sameRecords } from './core/read-fixture.js';

export const defaultProbe = inputProbe({
  name: 'default',
  order: 60,
  inputs: (tool) => variableInputs(tool).filter((input) => !input.required && defaultOf(input) !== undefined),
  run: probeDefault,
  rules: [
    {
      id: 'probe-default',
      severity: 'warning',
      summary: 'Leaving an input out gives other records than sending the default that its definition states.',
      fix: 'Apply the default that is stated, or state the one that is applied.',
    },
  ],
});

/** The default in the schema, or a number, a flag or a choice that the description gives as one. */
function defaultOf(input: InputModel): Json | undefined {
  const { slot, role, use } = input;
  const [, stated] =
    slot.type === 'string' && !slot.schema.enum ? [] : (STATED_DEFAULT.exec(descriptionOf(input)) ?? []);
  const value = slot.schema.default === undefined && stated ? coerce(stated, slot) : slot.schema.default;
  const isUsable =
    value !== null && value !== '' && typeof value !== 'object' && !isAddressRole(role) && use !== 'output';
  return value !== undefined && isUsable && accepts(slot, value) ? value : undefined;
}

/** Is leaving an input out the same as sending its default? */
async function probeDefault(fixture: ReadFixture, input: InputModel): Promise<ProbeOutcome<'probe-default'>> {
  const { tool, base, context } = fixture;
  const { name } = input.slot;
  const value = defaultOf(input);
  const start = fromTheStart(tool, base, context.means.settings);
  const [omitted, sent] = [await fixture.tryWith(input, undefined, start), await fixture.tryWith(input, value, start)];
  if (!omitted || !sent || ![omitted, sent].some(broughtData))
    return unknown(`gave no data to compare for the default of ${name}.`, MORE_RECORDS);
  const areLists = [omitted, sent].some((call) => recordsIn(call).sure && rowsOf(call).length > 0);
  if (areLists ? sameRecords(omitted, sent) : steadyText(omitted) === steadyText(sent))
    return pass(`applies the default of ${name}.`, 'medium');
  // The words around one record may only repeat what was sent.
  if (
    !areLists ||
    isConditional(tool, input) ||
    !(await fixture.holdsStill(omitted)) ||
    !(await fixture.holdsStill(sent))
  )
    return unknown(`has answers that could not be compared for the default of ${name}.`, STILL_DATA);
  const [without, withIt] = [omitted, sent].map((call) => rowsOf(call).length);
  const seen = without === withIt ? 'other records' : `${without} records in place of ${withIt}`;
  return fail(
    'probe-default',
    `gives ${seen} when ${name} is left out, although its default is ${context.quote(value)}.`,
    'medium',
  );
}
