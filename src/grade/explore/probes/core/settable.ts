// Values for the fields of a record of ours, and whether a read shows them.

import { canonicalJson, type Json, objectOr, textOf } from '../../../../base/json.js';
import { accepts, type InputSlot, nearestNumber } from '../../../../base/schema/sample.js';
import { stemsOf } from '../../../../base/words.js';
import { POSITIONS } from '../../../../lexicon/inputs.js';
import { SAYS_TRUE } from '../../../../lexicon/records.js';
import { NAMES_A_TIME, PLACES } from '../../../../lexicon/writes.js';
import { choiceActs, inputActs } from '../../../../mcp/effects/side-effects.js';
import type { InputModel } from '../../../infer/model/inputs.js';
import { isQuantity } from '../../arguments/write-draft.js';
import { choicesFor } from '../../values/offers.js';
import { fieldNamed, normal } from './fields.js';
import { endOf, isTimeInput } from './input-kinds.js';
import { descriptionOf, wordsOfInput } from './list-inputs.js';
import type { View } from './read-back.js';

const isFreeText = (slot: InputSlot): boolean =>
  slot.type === 'string' &&
  choicesFor(slot).length === 0 &&
  !slot.schema.format &&
  !slot.schema.pattern &&
  !NAMES_A_TIME.test(stemsOf(slot.name).join(' '));

/** Whether an input says what a record holds, and neither which record that is nor what else to do. */
const isContent = ({ slot, role, use }: InputModel): boolean =>
  (role === 'text' || role === 'other') &&
  (use === 'other' || use === 'flag' || use === 'key') &&
  !PLACES.test(slot.name) &&
  !inputActs(slot);

export const takesMark = (input: InputModel): boolean => isContent(input) && isFreeText(input.slot);

const isTrue = (value: Json | undefined): boolean => SAYS_TRUE.test(textOf(value));
const saysIt = ({ text }: View, value: Json): boolean => ` ${normal(text)} `.includes(` ${normal(value)} `);

/** A value that the record does not have yet. A choice or a flag gets one only if the record is seen to have that field. */
export function otherValue(input: InputModel, view: View, mark: () => string): Json | undefined {
  const { slot } = input;
  const field = fieldNamed(view.fields, slot.name);
  const choices = choicesFor(slot).filter((choice) => choice !== null && !choiceActs(choice));
  const valuesOf = (): Json[] => {
    if (choicesFor(slot).length > 0) {
      const isShown = field !== undefined || choices.some((choice) => saysIt(view, choice));
      return isShown
        ? choices.filter((choice) => (field === undefined ? !saysIt(view, choice) : normal(choice) !== normal(field)))
        : [];
    }
    if (slot.type === 'boolean') return field === undefined ? [] : [!isTrue(field)];
    if (/number|integer/.test(slot.type)) {
      const isAmount =
        isQuantity(slot) || (typeof field === 'number' && !stemsOf(slot.name).some((word) => POSITIONS.has(word)));
      return isAmount
        ? [3, 2].map((one) => nearestNumber(slot, one)).filter((one) => String(one) !== textOf(field))
        : [];
    }
    if (slot.type === 'array') return objectOr(slot.schema.items).type === 'string' ? [[mark()]] : [];
    if (isFreeText(slot)) return [mark()];
    if (!isTimeInput(input) && !NAMES_A_TIME.test(wordsOfInput(input))) return [];
    const day = `2031-03-${(endOf(input) === 'upper' ? 26 : 16) + Number(view.text.includes('2031-03'))}`;
    return /time|ISO/i.test(`${slot.name} ${descriptionOf(input)}`)
      ? [`${day}T12:00:00Z`, day]
      : [day, `${day}T12:00:00Z`];
  };
  return isContent(input) ? valuesOf().find((value) => accepts(slot, value)) : undefined;
}

/** Whether a view shows a value in the field of this name, or else anywhere. */
export function hasValue(view: View, name: string, value: Json): boolean {
  const field = fieldNamed(view.fields, name);
  const [one = null] = [value].flat();
  if (typeof one === 'boolean') return field !== undefined && isTrue(field) === one;
  if (typeof one === 'number') return Number.parseFloat(textOf(field)) === one;
  const isUnique = /^(assay|2031-)/.test(textOf(one));
  if (isUnique) return view.text.includes(textOf(one).replace(/T.*/, ''));
  return field === undefined ? saysIt(view, one) : normal(field) === normal(one);
}

/** Whether both views have the field, with the same value. Any change may be the new value in another form. */
export function isUnmoved(before: View, after: View, name: string): boolean {
  const [old, now] = [before, after].map(({ fields }) => fieldNamed(fields, name));
  return old !== undefined && canonicalJson(old) === canonicalJson(now);
}
