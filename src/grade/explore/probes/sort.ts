import { arrayOr, type Json, textOf } from '../../../base/json.js';
import { unique } from '../../../base/lists.js';
import { ASCENDING, DESCENDING } from '../../../lexicon/inputs.js';
import type { Call } from '../../evidence/types.js';
import { type InputModel, inputsFor } from '../../infer/model/inputs.js';
import { valueIn } from '../../infer/model/values.js';
import type { Row } from '../../infer/replies/forms/form.js';
import { recordsIn } from '../../infer/replies/records.js';
import type { Arguments } from '../arguments/variations.js';
import { inputProbe } from './core/define.js';
import { checkEffect } from './core/effects.js';
import { fieldKey, fieldNamed, magnitudeOf } from './core/fields.js';
import { isConditional, wordsOfInput } from './core/list-inputs.js';
import { fail, MORE_RECORDS, type ProbeOutcome, pass, unknown } from './core/outcome.js';
import { type ReadFixture, rowsOf, sameRecords } from './core/read-fixture.js';

export const sortProbe = inputProbe({
  name: 'sort',
  order: 50,
  inputs: (tool) => inputsFor(tool, 'sort'),
  run: probeSort,
  rules: [
    {
      id: 'probe-sort',
      severity: 'error',
      summary: 'Records are not in the order of the field that was asked for, or come the wrong way round.',
      fix: 'Sort by the field that is named, in the direction that is named, before any limit is applied.',
    },
  ],
});
type Outcome = ProbeOutcome<'probe-sort'>;
type Direction = 'ascending' | 'descending';

const MAX_FIELDS = 4;
/** Databases and languages put text in different orders, and any of them will do. */
const COLLATIONS: ((a: string, b: string) => number)[] = [
  (a, b) => Number(a > b) - Number(a < b),
  (a, b) => Number(a.toLowerCase() > b.toLowerCase()) - Number(a.toLowerCase() < b.toLowerCase()),
  ...[{}, { numeric: true }, { ignorePunctuation: true }].map((options) => new Intl.Collator('en', options).compare),
];

/** How the records run in a field: in a direction, in `none`, or `null` if they cannot show it. */
function orderOf(rows: Row[], name: string): Direction | 'none' | null {
  const columns = unique(rows.flatMap(({ fields }) => Object.keys(fields))).filter(
    (key) => fieldKey(key).replace(/ (at|date)$/, '') === fieldKey(name),
  );
  const values = rows
    .map(({ fields }) => fieldNamed(fields, name) ?? fields[columns[0] ?? ''])
    .filter((value) => value !== undefined && value !== null && value !== '');
  const magnitudes = values.map(magnitudeOf);
  const isText = magnitudes.includes(undefined);
  if (values.length < 3 || unique(values).length < 2 || values.some((value) => typeof value === 'object')) return null;
  const steps = isText
    ? COLLATIONS.map((compare) => values.slice(1).map((value, at) => compare(textOf(value), textOf(values[at]))))
    : [magnitudes.slice(1).map((value, at) => (value ?? 0) - (magnitudes[at] ?? 0))];
  if (steps.some((all) => all.every((step) => step >= 0))) return 'ascending';
  if (steps.some((all) => all.every((step) => step <= 0))) return 'descending';
  // A few words that repeat, such as priorities, or sizes with their units, have an order of their own.
  return isText && (unique(values).length < values.length || values.some((value) => /^\d/.test(textOf(value))))
    ? null
    : 'none';
}

/** The values that ask for each direction, if that is what the input sets. */
function directionsOf(input: InputModel): Record<Direction, Json> | null {
  const choices = arrayOr(input.slot.schema.enum);
  const [ascending, descending] = [ASCENDING, DESCENDING].map((words) =>
    choices.find((choice) => words.test(textOf(choice))),
  );
  if (ascending !== undefined && descending !== undefined) return { ascending, descending };
  const [isUp, isDown] = [ASCENDING, DESCENDING].map((words) =>
    words.test(wordsOfInput(input).split(' ').at(-1) ?? ''),
  );
  return input.slot.type === 'boolean' && (isUp || isDown) ? { ascending: isUp ?? false, descending: !isUp } : null;
}

const fieldsToTry = (input: InputModel): string[] => arrayOr(input.slot.schema.enum).slice(0, MAX_FIELDS).map(textOf);

async function checkDirection(
  fixture: ReadFixture,
  input: InputModel,
  values: Record<Direction, Json>,
  all: Call,
): Promise<Outcome | null> {
  const { name } = input.slot;
  const by = inputsFor(fixture.tool, 'sort').find((other) => other !== input && !directionsOf(other));
  const field =
    by &&
    [valueIn(all.arguments, by.slot), ...fieldsToTry(by)].find(
      (one) => typeof one === 'string' && orderOf(rowsOf(all), one),
    );
  const base: Arguments = by && field ? fixture.with(by, field) : fixture.wide;
  const [up, down] = [
    await fixture.tryWith(input, values.ascending, base),
    await fixture.tryWith(input, values.descending, base),
  ];
  if (!up || !down || rowsOf(up).length < 3) return null;
  const [rises, falls] = [up, down].map((call) => (typeof field === 'string' ? orderOf(rowsOf(call), field) : null));
  if (rises === 'descending' && falls === 'ascending')
    return fail('probe-sort', `sorts the wrong way round for each value of ${name}.`);
  if (!sameRecords(up, down))
    return pass(
      `turns its order round with ${name}.`,
      rises === 'ascending' && falls === 'descending' ? 'high' : 'medium',
    );
  // Records that tie may rightly stay as they are.
  return rises && !isConditional(fixture.tool, input)
    ? fail('probe-sort', `gives the same order for both values of ${name}.`)
    : null;
}

/** Are the records in the order that was asked for? */
async function probeSort(fixture: ReadFixture, input: InputModel): Promise<Outcome[]> {
  const { name } = input.slot;
  const all = await fixture.without(input);
  const directions = directionsOf(input);
  const outcomes: (Outcome | null)[] = directions ? [await checkDirection(fixture, input, directions, all)] : [];
  for (const field of directions || !recordsIn(all).sure ? [] : fieldsToTry(input)) {
    const call = await fixture.tryWith(input, field);
    const order = call && orderOf(rowsOf(call), field);
    if (order === 'ascending' || order === 'descending')
      outcomes.push({ ...pass(`sorts by ${field}, ${order}.`), aspect: `${field} ${order}` });
    // Folders may come before files, or pinned notes before the others, so only an order that nothing moves is blamed.
    else if (order === 'none' && (await isNeverMoved(fixture, input)) && !isConditional(fixture.tool, input))
      return [fail('probe-sort', `does not sort by ${field}, and gives the same order for every ${name}.`)];
  }
  const settled = outcomes.filter((outcome) => outcome !== null);
  const found = settled.length > 0 ? settled : await checkEffect(fixture, input);
  return found.length > 0 ? found : [unknown(`has no records whose order is seen to follow ${name}.`, MORE_RECORDS)];
}

async function isNeverMoved(fixture: ReadFixture, input: InputModel): Promise<boolean> {
  const calls: (Call | null)[] = [];
  for (const field of fieldsToTry(input)) calls.push(await fixture.tryWith(input, field));
  const [first] = calls;
  return calls.length > 1 && calls.every((call) => call && first && sameRecords(call, first));
}
