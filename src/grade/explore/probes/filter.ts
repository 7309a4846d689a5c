import { arrayOr, type Json, textOf } from '../../../base/json.js';
import { accepts, type InputSlot } from '../../../base/schema/sample.js';
import { anyOf, escapeRegExp } from '../../../base/text.js';
import { stemsOf } from '../../../base/words.js';
import { type TopInput, topInputs } from '../../../mcp/effects/roles.js';
import { choiceActs, inputActs } from '../../../mcp/effects/side-effects.js';
import { isListTool } from '../../../mcp/effects/verbs.js';
import type { Tool } from '../../../mcp/protocol/tool.js';
import { succeeded } from '../../infer/replies/outcome.js';
import { readProbe } from './core/define.js';
import { askingForAll } from './core/list-inputs.js';
import {
  fail,
  noWorkingCall,
  type ProbeContext,
  type ProbeOutcome,
  pass,
  unknown,
  withoutInputs,
} from './core/probe.js';
import { type RecordRow, rowsIn } from './core/records.js';

export const filterProbe = readProbe({
  name: 'filter',
  order: 30,
  run: probeFilter,
  rules: [
    {
      id: 'probe-filter',
      severity: 'error',
      summary: 'A filter lets through records that do not match it.',
      fix: 'Apply the filter, or take it out of the schema.',
    },
  ],
});

const MAX_FILTERS = 3;
/** These shape the reply, or bound a range, and do not ask for one value. */
const NOT_A_MATCH = anyOf(
  /\b(sort|order|direction|format|field|include|exclude|not|min|max|since|until|from|to|before|after)\b/,
  /\b(mode|view|unit|lang|language|locale|level|date|time|detail|verbose|pretty|compact|sensitive|insensitive|recursive)\b/,
);
const CATCH_ALL = /^(all|any|both)$/i;

const mayFilter = ({ slot, role, required }: TopInput): boolean =>
  !required &&
  (role === 'other' || role === 'id' || role === 'name' || slot.schema.enum !== undefined) &&
  /string|boolean/.test(slot.type) &&
  !NOT_A_MATCH.test(stemsOf(slot.name).join(' ')) &&
  !inputActs(slot);

/** The row's values for this input: its field of that name, or else the enum's words that its text holds. */
function valuesOf(row: RecordRow, slot: InputSlot): Json[] {
  const wanted = stemsOf(slot.name).join();
  const field = Object.entries(row.fields).find(([name]) => stemsOf(name).join() === wanted)?.[1];
  if (field !== undefined) return [field].flat().filter((value) => value !== null && typeof value !== 'object');
  if (/prefix|^starts/i.test(slot.name))
    return [
      textOf(Object.values(row.fields).find((value) => typeof value === 'string') ?? row.text.replace(/^"/, '')).slice(
        0,
        3,
      ),
    ];
  if (row.text.startsWith('{')) return [];
  return arrayOr(slot.schema.enum).filter((choice) =>
    new RegExp(`(?<![\\w-])${escapeRegExp(textOf(choice))}(?![\\w-])`, 'i').test(row.text),
  );
}

/** Filters match loosely as often as exactly, so only a record with no trace of the value is a stray. */
function isStray(row: RecordRow, slot: InputSlot, value: Json): boolean {
  const values = valuesOf(row, slot).map((one) => textOf(one).toLowerCase());
  const wanted = textOf(value).toLowerCase();
  return (
    values.length > 0 &&
    !values.some((one) =>
      slot.schema.enum
        ? one === wanted
        : one.includes(wanted) || (/prefix|^starts/i.test(slot.name) && row.text.toLowerCase().includes(wanted)),
    )
  );
}

/** Does a filter keep out the records that do not match it? */
async function probeFilter(context: ProbeContext, tool: Tool): Promise<ProbeOutcome | null> {
  const filters = isListTool(tool)
    ? topInputs(tool)
        .filter(mayFilter)
        .map(({ slot }) => slot)
    : [];
  if (filters.length === 0) return null;
  const base = context.richestCall(tool);
  if (!base) return noWorkingCall(tool);
  const args = withoutInputs(
    askingForAll(tool, base.arguments, context.settings),
    filters.map(({ name }) => name),
  );
  const { rows } = rowsIn(await context.call(tool, args));

  const checked: string[] = [];
  for (const slot of filters) {
    const present = rows
      .flatMap((row) => valuesOf(row, slot))
      .map((value) => (slot.type === 'boolean' && typeof value === 'string' ? value === 'true' : value));
    // A flag such as `archived: true` often adds records instead of picking them, so only `false` is a claim.
    const usable = (value: Json): boolean =>
      value !== true && !CATCH_ALL.test(textOf(value)) && !choiceActs(value) && accepts(slot, value);
    const value = present.find((one) => usable(one) && rows.some((row) => isStray(row, slot, one)));
    if (value === undefined || checked.length === MAX_FILTERS) continue;
    const call = await context.call(tool, { ...args, [slot.name]: value });
    if (!succeeded(call)) continue;
    const strays = rowsIn(call).rows.filter((row) => isStray(row, slot, value));
    // An input that changed the list may mean something other than the field of its name.
    const isIgnored = rowsIn(call).rows.length === rows.length;
    if (strays.length > 0)
      return fail(
        'probe-filter',
        `returns records that do not match its filter ${slot.name}.`,
        slot.type === 'boolean' || !isIgnored ? 'medium' : 'high',
      );
    if (rowsIn(call).rows.length > 0) checked.push(slot.name);
  }
  if (checked.length > 0) return pass(`returned only records that match ${checked.join(', ')}.`);
  return unknown(
    `has no records that differ in ${filters.map(({ name }) => name).join(' or ')}.`,
    'Run it on records that differ there, and show that field.',
  );
}
