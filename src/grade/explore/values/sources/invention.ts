import { accepts } from '../../../../base/schema/sample.js';
import { wantsFolder } from '../../../infer/model/inputs.js';
import { invent } from '../invent.js';
import { isComposite, mustExist, type ValueSource } from './source.js';

/** The last resort. An object or a list is built from its parts. */
export const fromInvention: ValueSource = ({ tool, input, knowledge }) => {
  const { slot, role } = input;
  if (isComposite(input)) return [{ value: undefined, origin: 'invented' }];
  if (slot.schema.enum || slot.schema.const !== undefined || slot.type === 'boolean') return [];
  if (role === 'path' && wantsFolder(slot, tool) && accepts(slot, '.')) return [{ value: '.', origin: 'invented' }];
  const value = invent(slot, role, knowledge.seed);
  return [{ value, origin: 'invented', longShot: mustExist(input) }];
};
