import type { Json, JsonObject } from '../../../base/json.js';
import { sum } from '../../../base/lists.js';
import { choicesOf, descriptionOf, facetsOf, fieldsOf, flatten } from '../../../base/schema/shape.js';
import { listOf } from '../../../base/text.js';
import { stemsOf, wordSet } from '../../../base/words.js';
import { defineRule, eachTool } from '../core/rule.js';

/** Names that a model can fill without help. Leaving one undescribed does half the harm. */
const OBVIOUS = wordSet('path url query title name limit page content text message email');
const MAX_DEPTH = 3;

/** A description counts wherever it stands: in a branch, on the elements, or on the fields of an object. */
function hasDescription(root: JsonObject, schema: Json | undefined, depth = 0): boolean {
  if (/\p{L}{2}/u.test(descriptionOf(root, schema))) return true;
  if (depth === MAX_DEPTH) return false;
  if (facetsOf(root, schema).some(({ items }) => items !== undefined && hasDescription(root, items, depth + 1)))
    return true;
  const fields = fieldsOf(root, schema);
  const described = fields.filter((field) => hasDescription(root, field.schema, depth + 1));
  const takesNothing = fields.length === 0 && flatten(root, schema).additionalProperties === false;
  return takesNothing || (fields.length > 0 && described.length * 2 >= fields.length);
}

export const inputUndescribed = defineRule({
  id: 'input-undescribed',
  severity: 'note',
  needs: 'listing',
  part: 'definitions',
  summary:
    'Top-level inputs have no description, neither their own nor further in. The check loses their share, and only ' +
    'half as much for an enum or an obvious name such as `path`.',
  fix: 'Describe each input: its meaning, its unit or format, and where an agent gets the value.',
  check: eachTool(({ fields, inputSchema }) => {
    const bare = fields.filter(({ schema }) => !hasDescription(inputSchema, schema));
    if (bare.length === 0) return null;
    const harm = bare.map(({ name, schema }) =>
      OBVIOUS.has(stemsOf(name).join(' ')) || choicesOf(inputSchema, schema).length > 0 ? 0.5 : 1,
    );
    const names = bare.map(({ name }) => name);
    return {
      path: names[0],
      size: sum(harm),
      credit: 1 - sum(harm) / fields.length,
      message: `does not describe ${listOf(names)}.`,
      evidence: `${bare.length} of ${fields.length} inputs: ${listOf(names, 20)}`,
    };
  }),
});
