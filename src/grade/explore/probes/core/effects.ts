import { arrayOr, type Json, leaves, objectOr, textOf } from '../../../../base/json.js';
import { uniqueBy } from '../../../../base/lists.js';
import { nearestNumber, numberOr } from '../../../../base/schema/sample.js';
import { HARMLESS_FLAG } from '../../../../lexicon/inputs.js';
import { choiceActs } from '../../../../mcp/effects/side-effects.js';
import type { Call } from '../../../evidence/types.js';
import type { InputModel } from '../../../infer/model/inputs.js';
import { valueIn } from '../../../infer/model/values.js';
import { broughtData } from '../../../infer/replies/answers.js';
import { succeeded } from '../../../infer/replies/outcome.js';
import { steadyText } from '../../../infer/replies/records.js';
import { matchesFor } from '../../values/matching.js';
import { examplesIn, usable } from '../../values/offers.js';
import { descriptionOf, wordsOfInput } from './list-inputs.js';
import { observed, type ProbeOutcome } from './outcome.js';
import { type ReadFixture, rowsOf } from './read-fixture.js';

const MAX_VALUES = 4;

/** Other values that an input can safely be given. */
function otherValues(fixture: ReadFixture, input: InputModel, base: Call): Json[] {
  const { slot, role } = input;
  const current = valueIn(base.arguments, slot) ?? slot.schema.default;
  const choices = arrayOr(slot.schema.enum ?? objectOr(slot.schema.items).enum).filter(
    (one) => one !== null && !choiceActs(one),
  );
  const valuesOf = (): Json[] => {
    if (choices.length > 0) return slot.type === 'array' ? choices.map((choice) => [choice]) : choices;
    if (slot.type === 'boolean') return HARMLESS_FLAG.test(wordsOfInput(input)) ? [current !== true] : [];
    if (/number|integer/.test(slot.type) && role !== 'id')
      return [0, 1, numberOr(current, 2) + 2].map((one) => nearestNumber(slot, one));
    if (role === 'path' || role === 'url' || (input.required && slot.type !== 'array')) return [];
    // A list of things to leave out or to pick is tried with a name that the reply has.
    const [name = ''] = rowsOf(base).flatMap(({ fields, text }) =>
      textOf(fields.name ?? text)
        .split(/[\\/ ]/)
        .slice(-1),
    );
    if (slot.type === 'array')
      return input.required || !/^[\w.][\w.-]*$/.test(name) || name.includes(fixture.context.means.marker)
        ? []
        : [[name]];
    const known = matchesFor(input, fixture.tool, fixture.context.means.knowledge.facts).filter(
      ({ related }) => related,
    );
    const ours = ({ value }: { value: Json }): boolean => textOf(value).includes(fixture.context.means.marker);
    return [
      ...known
        .filter((one) => !ours(one))
        .slice(0, 1)
        .map(({ value }) => value),
      ...usable(examplesIn(descriptionOf(input)), input),
    ];
  };
  return uniqueBy(valuesOf(), textOf)
    .filter((value) => value !== current)
    .slice(0, MAX_VALUES);
}

/** A reply without what it may merely repeat of the call. */
function withoutEcho(call: Call, values: (Json | undefined)[]): string {
  const echoes = values
    .flatMap(leaves)
    .map(({ value }) => textOf(value))
    .filter((text) => text !== '');
  return echoes.reduce((text, echo) => text.replaceAll(echo, ''), steadyText(call));
}

/** The values of an input that change the answer, and which way. Nothing says how much of a change is right. */
export async function checkEffect(fixture: ReadFixture, input: InputModel): Promise<ProbeOutcome[]> {
  const base = await fixture.ask(fixture.wide);
  const values = succeeded(base) ? otherValues(fixture, input, base) : [];
  const outcomes: ProbeOutcome[] = [];
  const isNamed = input.slot.type !== 'array' && (input.slot.type !== 'string' || input.slot.schema.enum !== undefined);
  for (const value of values) {
    const call = await fixture.tryWith(input, value);
    if (!call || (!broughtData(call) && !isNamed)) continue;
    const echoes = [value, valueIn(base.arguments, input.slot) ?? input.slot.schema.default];
    const [before = '', after = ''] = [base, call].map((one) => withoutEcho(one, echoes));
    const isOnlyEcho =
      rowsOf(base).length > 0 &&
      after.length - before.length <= input.slot.name.length + 12 &&
      after.length > before.length;
    if (before === after || isOnlyEcho) continue;
    const growth = Math.sign(
      rowsOf(call).length - rowsOf(base).length || Math.trunc((after.length - before.length) / 8),
    );
    const way = ['a shorter', 'another', 'a longer'][growth + 1];
    const what = isNamed ? fixture.context.quote(value) : 'set';
    outcomes.push(observed(`${what}: ${way} answer`, `gives ${way} answer when ${input.slot.name} is ${what}.`));
  }
  return outcomes.length > 0 && (await fixture.holdsStill(base)) ? uniqueBy(outcomes, ({ aspect }) => aspect) : [];
}
