import { inputProbe } from './core/define.js';
import { checkEffect } from './core/effects.js';
import { inputsOfKind } from './core/input-kinds.js';
import { unknown } from './core/outcome.js';

/** Does a flag, a format or any other option change the answer? It may rightly not on this data, so this probe never fails. */
export const effectProbe = inputProbe({
  name: 'effect',
  order: 70,
  inputs: (tool) =>
    inputsOfKind(tool, 'other').filter(({ required, slot, use }) => use !== 'key' && (!required || slot.schema.enum)),
  run: async (fixture, input) => {
    const effects = await checkEffect(fixture, input);
    return effects.length > 0
      ? effects
      : unknown(`was not seen to answer otherwise for ${input.slot.name}.`, 'Run it on data where that input matters.');
  },
  rules: [],
});
