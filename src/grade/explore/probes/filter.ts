import { arrayOr, type Json, objectOr, textOf } from '../../../base/json.js';
import { uniqueBy } from '../../../base/lists.js';
import { CATCH_ALL, IS_A_PREFIX, NAMES_ANOTHER_FORM, SAYS_IT_FILTERS } from '../../../lexicon/inputs.js';
import { GROUPING_FIELD, SAYS_TRUE } from '../../../lexicon/records.js';
import { choiceActs } from '../../../mcp/effects/side-effects.js';
import { isListTool } from '../../../mcp/effects/verbs.js';
import type { Call } from '../../evidence/types.js';
import type { InputModel } from '../../infer/model/inputs.js';
import { valueIn } from '../../infer/model/values.js';
import type { Row } from '../../infer/replies/forms/form.js';
import { isPlainText, recordsIn } from '../../infer/replies/records.js';
import { NONSENSE } from '../arguments/variations.js';
import { inputProbe } from './core/define.js';
import { checkEffect } from './core/effects.js';
import { fieldKey, fieldNamed, normal } from './core/fields.js';
import { inputsOfKind } from './core/input-kinds.js';
import { descriptionOf, isConditional } from './core/list-inputs.js';
import { fail, OTHER_RECORDS, observed, type ProbeOutcome, pass, STILL_DATA, unknown } from './core/outcome.js';
import { identityOf, type ReadFixture, rowsOf, sameRecords } from './core/read-fixture.js';

export const filterProbe = inputProbe({
  name: 'filter',
  order: 30,
  inputs: (tool) => inputsOfKind(tool, 'match'),
  run: probeFilter,
  rules: [
    {
      id: 'probe-filter',
      severity: 'error',
      summary:
        "A filter lets through records that do not match it, or keeps out ones that do. A parent's key counts as a filter on its children.",
      fix: 'Apply the filter, or take it out of the schema.',
    },
  ],
});
type Outcome = ProbeOutcome<'probe-filter'>;

const MAX_VALUES = 3;
const MAX_LEVELS = 6;

const choicesOf = ({ slot }: InputModel): Json[] => arrayOr(slot.schema.enum ?? objectOr(slot.schema.items).enum);

/** A record's values for this input: its field of that name, or else the choices in its text, or its heading. */
function valuesOf(row: Row, input: InputModel): Json[] {
  const { name } = input.slot;
  const field = fieldNamed(row.fields, name);
  if (field !== undefined) return [field].flat().filter((value) => value !== null && typeof value !== 'object');
  if (IS_A_PREFIX.test(name))
    return [
      textOf(Object.values(row.fields).find((value) => typeof value === 'string') ?? row.text.replace(/^"/, '')).slice(
        0,
        3,
      ),
    ];
  if (row.text.startsWith('{')) return [];
  const named = choicesOf(input).filter((choice) =>
    ` ${normal(`${row.group ?? ''} ${row.text}`)} `.includes(` ${normal(choice)} `),
  );
  return named.length === 0 && row.group && isGroupedBy(input) ? [row.group.replace(/ \(\d+\)$/, '')] : named;
}

/** Headings are known to be of one thing only where it is the kind of thing that lists are grouped by. */
const isGroupedBy = ({ slot }: InputModel): boolean => GROUPING_FIELD.test(fieldKey(slot.name));

/** Filters match loosely as often as exactly, so only a record with no trace of the value is a stray. */
function isStray(row: Row, input: InputModel, value: Json): boolean {
  const [values, wanted] = [valuesOf(row, input).map(normal), normal(value)];
  const isExact = choicesOf(input).length > 0 || typeof value !== 'string';
  const isPrefixed = IS_A_PREFIX.test(input.slot.name) && normal(row.text).includes(wanted);
  return values.length > 0 && !isPrefixed && !values.some((one) => (isExact ? one === wanted : one.includes(wanted)));
}

/** A value of a record, as the input takes it. */
function asTaken(input: InputModel, value: Json): Json {
  const { type } = input.slot;
  if (type === 'boolean') return SAYS_TRUE.test(textOf(value));
  const choice = choicesOf(input).find((one) => normal(one) === normal(value));
  return choice ?? (/number|integer/.test(type) ? Number(value) : textOf(value));
}

const sent = ({ slot }: InputModel, value: Json): Json => (slot.type === 'array' ? [value] : value);

async function checkValue(fixture: ReadFixture, input: InputModel, all: Call, value: Json): Promise<Outcome | null> {
  const { name, type } = input.slot;
  const call = await fixture.tryWith(input, sent(input, value));
  if (!call) return null;
  const [before, after] = [rowsOf(all), rowsOf(call)];
  const what = `${name} is ${fixture.context.quote(value)}`;
  const isIgnored = after.length === before.length;
  // A flag such as `archived: true` often adds records instead of picking them.
  if (after.some((row) => isStray(row, input, value)) && value !== true) {
    // An input that changed the list may mean something other than the field of its name.
    const isSure = type !== 'boolean' && (isIgnored || after.every((row) => isStray(row, input, value)));
    return fail('probe-filter', `returns records that do not match when ${what}.`, isSure ? 'high' : 'medium');
  }
  const matching = before.filter((row) =>
    valuesOf(row, input).some((one) => normal(asTaken(input, one)) === normal(value)),
  );
  const kept = new Set(after.map(identityOf));
  const isComparable = after.length === 0 || matching.some((row) => kept.has(identityOf(row)));
  const drops = fixture.isWhole(call) && isComparable && after.length < matching.length;
  // A record may show a name where the filter takes an ID, and a heading may be no value at all.
  const takesItSo =
    choicesOf(input).length > 0 ||
    type === 'boolean' ||
    (recordsIn(all).sure && !NAMES_ANOTHER_FORM.test(descriptionOf(input)));
  if (drops && takesItSo) {
    const isShown = matching.every((row) => fieldNamed(row.fields, name) !== undefined);
    return isShown ? fail('probe-filter', `leaves out records that match when ${what}.`, 'medium') : null;
  }
  return after.length > 0 && !after.some((row) => isStray(row, input, value))
    ? pass(`returns just the records that match ${name}.`)
    : null;
}

/** Where no record shows the field, a value that none can have must still find nothing. */
async function checkUnseen(fixture: ReadFixture, input: InputModel, all: Call): Promise<Outcome[]> {
  const { name, type } = input.slot;
  const isFreeText = type === 'string' && choicesOf(input).length === 0;
  const promises = SAYS_IT_FILTERS.test(descriptionOf(input)) && isListTool(fixture.tool) && recordsIn(all).sure;
  const nonsense = isFreeText && promises && rowsOf(all).length > 0 ? await fixture.tryWith(input, NONSENSE) : null;
  if (nonsense && sameRecords(all, nonsense) && !input.required)
    return [fail('probe-filter', `returns the same records for a ${name} that none has.`, 'medium')];
  const effects = await checkEffect(fixture, input);
  return effects.length > 0 ? effects : [unknown(`has no records that are seen to differ in ${name}.`, OTHER_RECORDS)];
}

/** Whether each choice gives its own records and all that a narrower one gives, as a least severity does. */
async function isThreshold(fixture: ReadFixture, input: InputModel, values: Json[]): Promise<boolean> {
  const lists: string[][] = [];
  for (const value of values.slice(0, MAX_LEVELS)) {
    const call = await fixture.tryWith(input, value);
    if (!call || rowsOf(call).every((row) => isStray(row, input, value))) return false;
    lists.push(rowsOf(call).map(identityOf));
  }
  const [least = [], ...wider] = lists.sort((a, b) => a.length - b.length);
  const isNested = (list: string[], at: number): boolean => (wider[at - 1] ?? least).every((row) => list.includes(row));
  return wider.some((list) => list.length > least.length) && wider.every(isNested);
}

/** Whether a list of values asks for any of them or for all. Either may be right. */
async function checkSeveral(fixture: ReadFixture, input: InputModel, rows: Row[], values: Json[]): Promise<Outcome[]> {
  const [first = null] = values;
  const row = rows.find((one) => !isStray(one, input, first) && valuesOf(one, input).length > 0);
  const other = row && values.find((value) => isStray(row, input, value));
  const call = input.slot.type === 'array' && other ? await fixture.tryWith(input, [first, other]) : null;
  if (!call || !row || !fixture.isWhole(call)) return [];
  const needs = rowsOf(call).map(identityOf).includes(identityOf(row)) ? 'any' : 'all';
  return [observed(needs, `returns the records that match ${needs} of the values in ${input.slot.name}.`)];
}

/** `all_namespaces: true` rightly wins over `namespace`. */
const isOverridden = ({ arguments: args }: Call, { slot }: InputModel): boolean =>
  Object.entries(args).some(
    ([name, value]) => value === true && name !== slot.name && fieldKey(name).includes(fieldKey(slot.name)),
  );

/** Does a filter keep exactly the records that match it? */
async function probeFilter(fixture: ReadFixture, input: InputModel): Promise<Outcome[]> {
  const all = await fixture.without(input);
  const valued = rowsOf(all).filter((row) => valuesOf(row, input).length > 0);
  // A word that turns up in a few lines of a text is no field of theirs.
  const isCommon = valued.length * 3 >= rowsOf(all).length * 2;
  const isField =
    (isListTool(fixture.tool) || (isCommon && !isPlainText(all))) &&
    valued.some(({ fields }) => fieldNamed(fields, input.slot.name) !== undefined);
  const rows = isField || (isListTool(fixture.tool) && isCommon) ? rowsOf(all) : [];
  const current = valueIn(all.arguments, input.slot);
  const present = uniqueBy(
    rows.flatMap((row) => valuesOf(row, input)).map((value) => asTaken(input, value)),
    normal,
  );
  const isTelling = (value: Json): boolean =>
    !CATCH_ALL.test(textOf(value)) &&
    !choiceActs(value) &&
    normal(value) !== '' &&
    (input.slot.type === 'boolean' || rows.some((row) => isStray(row, input, value)));
  // The children of one parent show it, if at all, in each record.
  const values =
    current === undefined ? present.filter(isTelling) : present.length > 0 && input.role === 'id' ? [current] : [];
  const outcomes: Outcome[] = [];
  for (const value of values.slice(0, MAX_VALUES)) {
    const outcome = await checkValue(fixture, input, all, value);
    if (outcome?.verdict === 'fail') {
      if (isConditional(fixture.tool, input) || isOverridden(all, input))
        return [unknown(`may take ${input.slot.name} only beside another input.`, 'Give that one with --arg.')];
      if (await isThreshold(fixture, input, values))
        return [observed('threshold', `takes ${input.slot.name} as a threshold.`)];
      return [
        (await fixture.holdsStill(all)) ? outcome : unknown('has records that change between calls.', STILL_DATA),
      ];
    }
    if (outcome && (present.length > 1 || current !== undefined)) outcomes.push(outcome);
  }
  if (outcomes.length === 0) return checkUnseen(fixture, input, all);
  return [...outcomes.slice(0, 1), ...(await checkSeveral(fixture, input, rows, values))];
}
