import { arrayOr, type Json, type JsonObject, objectOr, textOf } from '../json.js';
import { numberOr } from './sample.js';
import { choicesOf, flatten, mainType } from './shape.js';

const MAX_DEPTH = 8;
const MAX_VALUES = 2000;

/** The emptiest value of the shape that a schema asks for. */
export function placeholderFor(
  root: JsonObject,
  schema: Json | undefined = root,
  depth = 0,
  budget: { left: number } = { left: MAX_VALUES },
): Json {
  const [choice] = choicesOf(root, schema);
  if (choice !== undefined) return choice;
  const flat = flatten(root, schema);
  const type = mainType(flat);
  if (type === 'number' || type === 'integer') return numberOr(flat.minimum, 0);
  if (type !== 'object')
    return (
      new Map<string, Json>([
        ['array', []],
        ['boolean', false],
        ['string', ''],
      ]).get(type) ?? null
    );
  const names = depth < MAX_DEPTH ? arrayOr(flat.required).slice(0, budget.left).map(textOf) : [];
  budget.left -= names.length;
  return Object.fromEntries(
    names.map((name) => [name, placeholderFor(root, objectOr(flat.properties)[name] ?? {}, depth + 1, budget)]),
  );
}
