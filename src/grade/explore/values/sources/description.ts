import { escapeRegExp } from '../../../../base/text.js';
import { examplesIn, partsIn, usable } from '../offers.js';
import { isComposite, mustExist, type ValueSource } from './source.js';

const MAX_EXAMPLES = 4;

/** The examples and choices in an input's description, or in the line that its tool's description has for it. */
export const fromDescription: ValueSource = ({ tool, input, description }) => {
  const { slot, use, role } = input;
  if (use === 'statement' || role === 'limit' || role === 'cursor' || slot.schema.enum) return [];
  const [line = ''] =
    new RegExp(`^\\W{0,8}${escapeRegExp(slot.name)}\\b.{0,20}[:–—-] .*`, 'm').exec(tool.description) ?? [];
  const text = `${description}\n\n${line}`;
  const parts = slot.type === 'object' && !slot.schema.properties ? partsIn(text) : null;
  if (isComposite(input)) return parts ? [{ value: parts, origin: 'described' }] : [];
  const names = tool.fields.map(({ name }) => name);
  const examples = examplesIn(text).filter((example) => !names.includes(example));
  return usable(examples, input)
    .slice(0, MAX_EXAMPLES)
    .map((value) => ({ value, origin: 'described', longShot: mustExist(input) }));
};
