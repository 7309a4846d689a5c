import { type Json, textOf } from '../../../base/json.js';
import type { Call } from '../../evidence/types.js';
import type { InputModel } from '../../infer/model/inputs.js';
import type { Row } from '../../infer/replies/forms/form.js';
import { succeeded } from '../../infer/replies/outcome.js';
import { readDrafts } from '../arguments/read-draft.js';
import { inputProbe } from './core/define.js';
import { dateIn } from './core/fields.js';
import { inputsOfKind } from './core/input-kinds.js';
import { askingForAll } from './core/list-inputs.js';
import { fail, OTHER_RECORDS, observed, type ProbeOutcome, pass, unknown } from './core/outcome.js';
import { type ReadFixture, rowsOf, sameRecords } from './core/read-fixture.js';

export const conditionsProbe = inputProbe({
  name: 'conditions',
  order: 40,
  inputs: (tool) => inputsOfKind(tool, 'conditions'),
  run: probeConditions,
  rules: [
    {
      id: 'probe-conditions',
      severity: 'warning',
      summary:
        'An object of conditions finds records by a plain value, and yet does not find one by a date or a `null` that the same tool has just returned, or takes two conditions for a choice.',
      fix: 'Match each value as the tool returns it, `null` included, and require all of the conditions.',
    },
  ],
});
type Outcome = ProbeOutcome<'probe-conditions'>;
type Condition = [field: string, value: Json];

const MAX_SCOPES = 4;

/** A field and a value that some of the records have, and others do not. */
function conditionsIn(rows: Row[], isWanted: (value: Json) => boolean): Condition[] {
  return rows
    .slice(0, 20)
    .flatMap(({ fields }) =>
      Object.entries(fields).flatMap(([field, value = null]): Condition[] =>
        /^[a-z]\w*$/i.test(field) && isWanted(value) && rows.some((row) => row.fields[field] !== value)
          ? [[field, value]]
          : [],
      ),
    );
}

const isPlain = (value: Json): boolean =>
  typeof value === 'string' && /^\p{L}[\p{L} _-]{1,40}$/u.test(value) && !dateIn(value);
const meets = ({ fields }: Row, [field, value]: Condition): boolean =>
  textOf(fields[field]).toLowerCase() === textOf(value).toLowerCase();

/** The records of a few other tables, which may have a type of value that the first lacks. */
async function otherScopes(fixture: ReadFixture): Promise<Call[]> {
  const { tool, context } = fixture;
  const calls: Call[] = [];
  for (const draft of readDrafts(tool, context.means.knowledge)) {
    if (calls.length === MAX_SCOPES) break;
    if (draft.valid && !draft.isLongShot)
      calls.push(await fixture.ask(askingForAll(tool, draft, context.means.settings)));
  }
  return calls.filter(succeeded);
}

/** Does `{ field: value }` find the records that show that value, whatever its type? */
async function probeConditions(fixture: ReadFixture, input: InputModel): Promise<Outcome[]> {
  const { name } = input.slot;
  const all = await fixture.without(input);
  const rows = rowsOf(all);
  const ask = (...conditions: Condition[]): Promise<Call | null> =>
    fixture.tryWith(input, Object.fromEntries(conditions));
  const [plain] = conditionsIn(rows, isPlain);
  const found = plain && (await ask(plain));
  // The object may take another form altogether, so nothing is blamed until this one is seen to work.
  if (!plain || !found || rowsOf(found).length === 0 || !rowsOf(found).every((row) => meets(row, plain))) {
    const isSame = found && sameRecords(all, found);
    return [
      unknown(
        `${isSame ? 'gave the same records' : 'was not seen to find records'} for a field and a value in ${name}.`,
        OTHER_RECORDS,
      ),
    ];
  }

  const outcomes: Outcome[] = [pass(`returns just the records that meet ${name}.`)];
  const kinds: Record<string, (value: Json) => boolean> = {
    number: (value) => Number.isSafeInteger(value),
    date: (value) => dateIn(value) === value,
    null: (value) => value === null,
  };
  const samples = [all, ...(await otherScopes(fixture))];
  for (const [kind, isWanted] of Object.entries(kinds)) {
    let outcome: Outcome | undefined;
    // Each table is asked, since one may store as text what another stores as a date.
    for (const sample of samples) {
      const [condition] = conditionsIn(rowsOf(sample), isWanted);
      const call = condition && (await fixture.tryWith(input, Object.fromEntries([condition]), sample));
      if (!condition || !call) continue;
      const message = `finds nothing when ${name} asks for the ${kind} that it returns in ${condition[0]}.`;
      const isFound = rowsOf(call).length > 0;
      outcome = isFound ? pass(`finds records by a ${kind} in ${name}.`) : fail('probe-conditions', message, 'medium');
      if (!isFound) break;
    }
    if (outcome) outcomes.push({ ...outcome, aspect: kind });
  }
  const other = conditionsIn(rows, (value) => isPlain(value) || Number.isSafeInteger(value)).find(
    (one) => one[0] !== plain[0] && rows.some((row) => meets(row, one) && !meets(row, plain)),
  );
  const both = other && (await ask(plain, other));
  if (!other || !both) return outcomes;
  const requiresBoth = rowsOf(both).every((row) => meets(row, plain) && meets(row, other));
  const either = {
    ...fail('probe-conditions', `returns records that meet only one of two conditions in ${name}.`, 'medium'),
    aspect: 'both',
  };
  return [...outcomes, requiresBoth ? observed('both', `requires both of two conditions in ${name}.`) : either];
}
