import { isObject } from '../../../base/json.js';
import { inputsFor } from '../../infer/model/inputs.js';
import { broughtData } from '../../infer/replies/answers.js';
import { succeeded } from '../../infer/replies/outcome.js';
import { contentsOf, recordIn, recordsIn } from '../../infer/replies/records.js';
import { readProbe } from './core/define.js';
import { observed } from './core/outcome.js';

const MAX_FIELDS = 16;
/** Other keys are likely to be data, such as the names of files. */
const FIELD_NAME = /^[a-z][a-zA-Z_]{0,30}$/;

/** Which fields does every record have, and is an unknown key refused? It makes no call, and only a baseline can fault it. */
export const shapeProbe = readProbe({
  name: 'shape',
  order: 5,
  run: async (fixture) => {
    const { tool, earlier } = fixture;
    if (!fixture.isUsable || !broughtData(fixture.base) || inputsFor(tool, 'statement').length > 0) return null;
    const { base } = fixture;
    const { rows, sure } = recordsIn(base);
    const records = sure
      ? rows.map(({ fields }) => fields)
      : contentsOf(base).data.some(isObject)
        ? [recordIn(base)]
        : [];
    const fields = Object.keys(records[0] ?? {}).filter(
      (name) => FIELD_NAME.test(name) && records.every((one) => name in one),
    );
    const miss = earlier.get(tool.name)?.find(({ purpose }) => purpose === 'unknown-id');
    return [
      ...fields.slice(0, MAX_FIELDS).map((name) => observed(`field ${name}`, `returns the field ${name}.`)),
      ...(miss && !succeeded(miss) ? [observed('miss', 'refuses a key that names nothing.')] : []),
    ];
  },
  rules: [],
});
