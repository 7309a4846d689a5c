import { ownValue } from '../../../../base/json.js';
import { accepts } from '../../../../base/schema/sample.js';
import { ID_WORDS } from '../../../../lexicon/roles.js';
import { isAddressRole } from '../../../../mcp/effects/roles.js';
import { choiceActs } from '../../../../mcp/effects/side-effects.js';
import { contextKey } from '../../../infer/replies/facts.js';
import { coerce } from '../given.js';
import { matchesFor } from '../matching.js';
import { isComposite, type ValueSource } from './source.js';

/** Inputs that belong together come from one record: a pod's namespace, or the database that a table was listed in. */
export const fromContext: ValueSource = ({ tool, input, context, knowledge }) => {
  const { slot, role, use } = input;
  const key = contextKey(slot.name);
  const found = ownValue(context, key);
  // A bare `id` or `name` there may be that of another kind of record.
  const isVague = ID_WORDS.has(key) || key === 'name' || role === 'text' || isAddressRole(role);
  if (found === undefined || found === null || found === '' || isVague || isComposite(input)) return [];
  const value = coerce(found, slot);
  if (!['scope', 'key', 'other'].includes(use) || !accepts(slot, value) || (slot.schema.enum && choiceActs(value)))
    return [];
  const match = matchesFor(input, tool, knowledge.facts).find((one) => one.value === value);
  return [{ value, origin: slot.schema.enum ? 'schema' : (match?.origin ?? 'learned'), from: match?.fact.from }];
};
