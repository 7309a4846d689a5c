import { type Json, textOf } from '../../../base/json.js';
import { groupBy, unique } from '../../../base/lists.js';
import { stemsOf } from '../../../base/words.js';
import { LOWER_BOUNDS, TIME_WORDS, UPPER_BOUNDS } from '../../../lexicon/inputs.js';
import type { Call } from '../../evidence/types.js';
import type { InputModel } from '../../infer/model/inputs.js';
import type { Row } from '../../infer/replies/forms/form.js';
import { recordsIn } from '../../infer/replies/records.js';
import { inputProbe } from './core/define.js';
import { checkEffect } from './core/effects.js';
import { dateIn, datesIn, fieldKey, magnitudeOf } from './core/fields.js';
import { endOf, inputsOfKind, isTimeInput } from './core/input-kinds.js';
import { isConditional } from './core/list-inputs.js';
import { fail, OTHER_RECORDS, observed, type ProbeOutcome, pass, unknown } from './core/outcome.js';
import { identityOf, type ReadFixture, rowsOf, sameRecords } from './core/read-fixture.js';

export const rangeProbe = inputProbe({
  name: 'range',
  order: 35,
  inputs: (tool) => inputsOfKind(tool, 'range'),
  run: probeRange,
  rules: [
    {
      id: 'probe-range',
      severity: 'error',
      summary:
        'A lower or an upper bound, such as a date, is ignored, works the wrong way round, or garbles the records that it keeps.',
      fix: 'Keep exactly the records within the bound, and return them as they are without it.',
    },
  ],
});
type Outcome = ProbeOutcome<'probe-range'>;

const DAY_MS = 86_400_000;
/** Git and 32-bit clocks read neither an earlier nor a much later date. */
const [LONG_AGO, FAR_AHEAD] = [Date.UTC(1980, 0, 2), Date.UTC(2037, 0, 2)];

async function tryBound(fixture: ReadFixture, input: InputModel, bound: number): Promise<Call | null> {
  if (!isTimeInput(input)) return fixture.tryWith(input, bound);
  const time = new Date(bound).toISOString();
  return (await fixture.tryWith(input, time.slice(0, 10))) ?? fixture.tryWith(input, time.replace(/\.\d+/, ''));
}

/** For each field that the input may be about, its value in each record. */
function columnsOf(rows: Row[], input: InputModel): (number | undefined)[][] {
  const isTime = isTimeInput(input);
  const words = stemsOf(input.slot.name).filter(
    (word) => ![LOWER_BOUNDS, UPPER_BOUNDS, TIME_WORDS].some((set) => set.has(word)),
  );
  const names = unique(
    rows.flatMap(({ fields }) => Object.keys(fields).filter((name) => isTime === (dateIn(fields[name]) !== undefined))),
  );
  const named = names.filter(
    (name) =>
      words.length > 0 &&
      words.every((word) => (isTime ? fieldKey(name).includes(word) : fieldKey(name) === words.join(' '))),
  );
  const columns = (named.length > 0 || !isTime ? named : names).map((name) =>
    rows.map(({ fields }) => magnitudeOf(fields[name])),
  );
  return columns.length === 0 && isTime ? [rows.map(({ text }) => datesIn(text)[0])] : columns;
}

/** A value that tells one record from the others in one field, and turns up under another. */
function misplacedField(before: Row[], after: Row[]): string | undefined {
  const pairsOf = (rows: Row[]): [string, Json | undefined][] => rows.flatMap(({ fields }) => Object.entries(fields));
  const homes = groupBy(pairsOf(before), ([, value]) => textOf(value));
  const labels = new Set(pairsOf(before).map(([name]) => name));
  return pairsOf(after).find(([name, value]) => {
    const [home, other] = homes.get(textOf(value)) ?? [];
    return textOf(value).length >= 12 && home && !other && home[0] !== name && labels.has(name);
  })?.[0];
}

/** A bound in a gap between the records must keep those on one side of it, and no others. */
async function checkGap(fixture: ReadFixture, input: InputModel, all: Call, isLower: boolean): Promise<Outcome | null> {
  const rows = rowsOf(all);
  const columns = columnsOf(rows, input);
  const values = unique(columns[0]?.filter((value) => value !== undefined) ?? []).sort((a, b) => a - b);
  // Neither a time zone nor whether the bound itself is included can matter there.
  const margin = isTimeInput(input) ? 2 * DAY_MS : 0;
  const gaps = values
    .slice(1)
    .flatMap((high, at) => (high - (values[at] ?? 0) > 2 * margin ? Math.ceil((high + (values[at] ?? 0)) / 2) : []));
  const bound = gaps[Math.floor(gaps.length / 2)];
  const call = bound === undefined ? null : await tryBound(fixture, input, bound);
  if (!call || bound === undefined) return null;
  const kept = new Set(rowsOf(call).map(identityOf));
  if (kept.size > 0 && !rows.some((row) => kept.has(identityOf(row)))) return null;
  const agrees = (column: (number | undefined)[], keepsHigh: boolean): boolean =>
    rows.every((row, at) => {
      const value = column[at];
      if (value === undefined || Math.abs(value - bound) <= margin) return true;
      return value > bound === keepsHigh
        ? kept.has(identityOf(row)) || !fixture.isWhole(call)
        : !kept.has(identityOf(row));
    });
  if (columns.some((column) => agrees(column, isLower)))
    return pass(`keeps just the records within ${input.slot.name}.`);
  const isReversed = kept.size > 0 && columns.some((column) => agrees(column, !isLower));
  return isReversed ? fail('probe-range', `keeps the records on the wrong side of ${input.slot.name}.`) : null;
}

/** Whether a record just at the bound is kept. Either may be right. */
async function checkEdge(fixture: ReadFixture, input: InputModel, all: Call): Promise<Outcome[]> {
  const [column = [], other] = columnsOf(rowsOf(all), input);
  const at = column.findIndex((value) => value !== undefined && (!isTimeInput(input) || value % DAY_MS === 0));
  const [bound, row] = [column[at], rowsOf(all)[at]];
  const call = bound === undefined || other ? null : await tryBound(fixture, input, bound);
  if (!call || !row || !fixture.isWhole(call)) return [];
  const does = rowsOf(call).map(identityOf).includes(identityOf(row)) ? 'keeps' : 'leaves out';
  return [observed(does, `${does} a record that is just at ${input.slot.name}.`)];
}

/** Does a bound keep the records within it, as they are, and no others? */
async function probeRange(fixture: ReadFixture, input: InputModel): Promise<Outcome[]> {
  const { name } = input.slot;
  const all = await fixture.without(input);
  const rows = rowsOf(all);
  const isLower = endOf(input) === 'lower';
  const values = columnsOf(rows, input)
    .flat()
    .filter((value) => value !== undefined);
  const [least, most] = isTimeInput(input) ? [LONG_AGO, FAR_AHEAD] : [Math.min(...values) - 1, Math.max(...values) + 1];
  const untold = unknown(`has no records that are seen to differ in what ${name} bounds.`, OTHER_RECORDS);
  if (values.length === 0 || !recordsIn(all).sure || isConditional(fixture.tool, input)) {
    const effects = await checkEffect(fixture, input);
    return effects.length > 0 ? effects : [untold];
  }
  const open = await tryBound(fixture, input, isLower ? least : most);
  const misplaced = open && misplacedField(rows, rowsOf(open));
  if (misplaced)
    return [
      fail('probe-range', `garbles its records when ${name} is set: ${misplaced} holds the value of another field.`),
    ];
  const shut = await tryBound(fixture, input, isLower ? most : least);
  if (shut && sameRecords(all, shut) && values.every((value) => value > least && value < most)) {
    const isReversed = open !== null && rowsOf(open).length === 0;
    return [
      fail(
        'probe-range',
        isReversed
          ? `keeps the records on the wrong side of ${name}.`
          : `returns the same records for a ${name} that none is within.`,
      ),
    ];
  }
  const narrows = open && shut && rowsOf(open).length >= rows.length && rowsOf(shut).length === 0;
  // Such records may be exempt on purpose, as those with no date are.
  const keepsSome = shut && rowsOf(shut).length > 0 && rowsOf(shut).length < rows.length;
  const unclear = keepsSome
    ? unknown(
        `keeps some records for a ${name} that none seems to be within.`,
        'Check that by hand, and describe it if it is meant.',
      )
    : untold;
  return [
    (await checkGap(fixture, input, all, isLower)) ??
      (narrows ? pass(`keeps all records or none, as ${name} asks.`, 'medium') : unclear),
    ...(await checkEdge(fixture, input, all)),
  ];
}
