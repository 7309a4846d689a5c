import { textOf } from '../../../base/json.js';
import { inputsOf } from '../../infer/model/inputs.js';
import { valueIn } from '../../infer/model/values.js';
import { valuesText } from '../../infer/replies/records.js';
import type { CreatedRecord } from '../calls/created-record.js';
import { contentOf } from '../calls/created-record.js';
import { claimsDone } from './core/context.js';
import { writeProbe } from './core/define.js';
import { fieldNamed } from './core/fields.js';
import { DECLARE_PAIR, fail, observed, type ProbeOutcome, pass, unknown } from './core/outcome.js';
import type { View } from './core/read-back.js';
import type { RecordFixture } from './core/record-fixture.js';
import { hasValue, isUnmoved, otherValue } from './core/settable.js';

export const fieldsProbe = writeProbe({
  name: 'fields',
  order: 15,
  tools: ({ create }) => [create],
  run: probeFields,
  rules: [
    {
      id: 'probe-fields',
      severity: 'warning',
      summary: 'A new record is stored without a field that it was sent, or with that value in another field.',
      fix: 'Store every input, or take it out of the schema.',
    },
  ],
});
type Outcome = ProbeOutcome<'probe-fields'>;

const MAX_FIELDS = 8;

const stored = (input: string): Outcome => ({ ...pass(`stores the ${input} that it is sent.`), input });
const dropped = (input: string): Outcome => ({
  ...fail('probe-fields', `reports success, but does not store the ${input} that it was sent.`, 'medium'),
  input,
});
const unseen = (input: string): Outcome => ({
  ...unknown(`was sent a ${input} that no read was seen to show.`, DECLARE_PAIR),
  input,
});

/** What a new record gets that it was not sent. Any value may be right, so only a baseline can fault it. */
function defaultsOf(made: CreatedRecord, view: View): Outcome[] {
  const unsent = inputsOf(made.tool).filter(({ slot }) => valueIn(made.call.arguments, slot) === undefined);
  const outcomes = unsent.flatMap(({ slot: { name } }): Outcome[] => {
    const value = fieldNamed(view.fields, name);
    if (typeof value !== 'boolean' && !(typeof value === 'string' && /^[a-z_ -]{1,20}$/i.test(value))) return [];
    return [{ ...observed(`default ${value}`, `gives a new record the ${name} ${value} by default.`), input: name }];
  });
  const id = [view.fields.id].find((one) => typeof one === 'number' || typeof one === 'string');
  const namesId =
    id !== undefined &&
    valuesText(made.call)
      .split(/[^\w-]+/)
      .includes(String(id));
  return [...outcomes, ...(namesId ? [observed('id', 'answers with the ID of the new record.')] : [])];
}

/** Does a new record hold each field that it was sent? */
async function probeFields(fixture: RecordFixture): Promise<Outcome[]> {
  const { create } = fixture.pairing;
  const plain = await fixture.create();
  const before = claimsDone(plain.call) ? await fixture.view(plain, (view) => view !== null) : null;
  if (!before) return [];
  const texts = contentOf(plain);
  const outcomes = texts.map(({ name, value }) => {
    const field = fieldNamed(before.fields, name);
    const isSwapped =
      typeof field === 'string' && !field.includes(value) && texts.some((other) => other.value === field);
    if (before.text.includes(value) && !isSwapped) return stored(name);
    return isSwapped ||
      (field !== undefined && /^(|null|\[\])$/.test(typeof field === 'object' ? JSON.stringify(field) : textOf(field)))
      ? dropped(name)
      : unseen(name);
  });

  const others = inputsOf(create).filter(({ slot }) => ![...texts, plain.key].some((sent) => sent?.name === slot.name));
  const settings = others.flatMap((input) => {
    const isParent = plain.call.inputs.some(({ path, from }) => from && path.startsWith(input.slot.path));
    const value = isParent ? undefined : otherValue(input, before, () => fixture.mark());
    return value === undefined ? [] : { name: input.slot.name, value };
  });
  for (const { name, value } of settings.slice(0, MAX_FIELDS)) {
    const draft = fixture.draft({ [name]: value });
    const made = draft.valid ? await fixture.create(draft) : null;
    const after = made && claimsDone(made.call) ? await fixture.view(made, (view) => view !== null) : null;
    outcomes.push(
      after && hasValue(after, name, value)
        ? stored(name)
        : after && isUnmoved(before, after, name)
          ? dropped(name)
          : unseen(name),
    );
  }
  return [...outcomes, ...defaultsOf(plain, before)];
}
