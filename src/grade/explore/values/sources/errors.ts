import { listedIn, partsIn, usable } from '../offers.js';
import { isComposite, type ValueSource } from './source.js';

/** The choices that a refusal gave, or the parts that it asked an object to have. */
export const fromErrors: ValueSource = ({ input, errors }) => {
  if (input.use === 'statement' || input.slot.schema.enum) return [];
  const parts = input.slot.type === 'object' ? errors.flatMap((text) => partsIn(text) ?? []) : [];
  const values = isComposite(input) ? parts : usable(errors.flatMap(listedIn), input);
  return values.map((value) => ({ value, origin: 'offered' }));
};
