import { accepts } from '../../../../base/schema/sample.js';
import { stemsOf } from '../../../../base/words.js';
import { COMMON_VALUES } from '../../../../lexicon/inputs.js';
import type { ValueSource } from './source.js';

/** Values that everybody knows, such as `UTC` for a time zone. */
export const fromCommonUse: ValueSource = ({ tool, input: { slot }, description }) =>
  COMMON_VALUES.filter(
    ([name, subject, value]) =>
      slot.type === 'string' &&
      name.test(stemsOf(slot.name).join(' ')) &&
      subject.test(`${stemsOf(tool.name).join(' ')} ${tool.description} ${description}`) &&
      accepts(slot, value),
  ).map(([, , value]) => ({ value, origin: 'described', longShot: true }));
