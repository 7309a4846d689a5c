import { arrayOr, type Json } from '../../../../base/json.js';
import { accepts } from '../../../../base/schema/sample.js';
import { isAddressRole } from '../../../../mcp/effects/roles.js';
import { choiceActs, choiceReads } from '../../../../mcp/effects/side-effects.js';
import type { InputModel } from '../../../infer/model/inputs.js';
import type { ValueSource } from './source.js';

/** The values that the schema itself offers. A choice that acts comes only where there is no other. */
export function declaredValues({ slot, role }: Pick<InputModel, 'slot' | 'role'>): Json[] {
  const { schema, type } = slot;
  if (schema.const !== undefined) return [schema.const];
  const fallback = schema.default ?? '';
  const defaults = fallback !== '' && !isAddressRole(role) && accepts(slot, fallback) ? [fallback] : [];
  if (!schema.enum) return type === 'boolean' ? [...defaults, false].slice(0, 1) : defaults;
  const choices = arrayOr(schema.enum).filter((choice) => choice !== null && choice !== '');
  const harmless = [...defaults, ...choices.filter(choiceReads), ...choices.filter((choice) => !choiceActs(choice))];
  return harmless.length > 0 ? harmless : [...choices, ...arrayOr(schema.enum)].slice(0, 1);
}

export const fromSchema: ValueSource = ({ input }) =>
  input.use === 'statement' ? [] : declaredValues(input).map((value) => ({ value, origin: 'schema' }));
