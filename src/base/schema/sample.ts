import { generateSync, type JsonSchema } from 'json-schema-faker';
import { arrayOr, type Json, type JsonObject, objectOr, ownValue, textOf } from '../json.js';
import { memoize } from '../lists.js';
import { fit } from './fit.js';
import { flatten, mainType } from './shape.js';
import { budgetOf, TimeBudget } from './time-budget.js';

const MAX_DEPTH = 8;
const MAX_ITEMS = 20;
const MAX_VALUES = 2000;
const MAX_LENGTH = 2000;

/** A place in the arguments that needs a value. */
export interface InputSlot {
  /** The nearest property name. An element of `paths` has the name `paths`. */
  name: string;
  /** From the root, such as `entities[].name`. */
  path: string;
  /** Flattened. */
  schema: JsonObject;
  type: string;
  /** For its slow checks. One that is not from a server's schema has none. */
  budget?: TimeBudget;
}

export interface Chooser {
  /** A value for the slot. For an object or an array, `undefined` means that it is built from its parts. */
  choose(slot: InputSlot): Json | undefined;
  /** Whether to fill an optional property. */
  include(slot: InputSlot): boolean;
}

/** Trying values out must not spend the time that judging the same listing needs. */
const samplingBudget = memoize((_listing: TimeBudget) => new TimeBudget());

export function slotOf(root: JsonObject, schema: Json | undefined, name: string, path: string): InputSlot {
  const flat = flatten(root, schema);
  return { name, path, schema: flat, type: mainType(flat), budget: samplingBudget(budgetOf(root)) };
}

/** Builds the smallest arguments that `root` asks for. The chooser supplies the values; check them with `fit`. */
export function buildArguments(root: JsonObject, chooser: Chooser): JsonObject {
  let budget = MAX_VALUES;
  const build = (slot: InputSlot, depth: number): Json => {
    if (depth > MAX_DEPTH || budget-- <= 0) return null;
    const chosen = chooser.choose(slot);
    if (chosen !== undefined) return chosen;
    if (slot.type === 'object') return buildObject(slot, depth);
    return slot.type === 'array' ? buildArray(slot, depth) : null;
  };
  const buildObject = ({ schema, path }: InputSlot, depth: number): JsonObject => {
    const properties = objectOr(schema.properties);
    const required = arrayOr(schema.required).map(textOf);
    const slots = [...new Set([...Object.keys(properties), ...required])].map((name) =>
      slotOf(root, ownValue(properties, name), name, path === '' ? name : `${path}.${name}`),
    );
    const wanted = slots.filter((slot) => required.includes(slot.name) || chooser.include(slot));
    return Object.fromEntries(wanted.map((slot) => [slot.name, build(slot, depth + 1)]));
  };
  const buildArray = ({ schema, name, path }: InputSlot, depth: number): Json[] => {
    const tuple = arrayOr(schema.prefixItems ?? schema.items);
    // An empty array ends a recursive schema.
    const least = depth >= MAX_DEPTH - 2 ? 0 : 1;
    const wanted = Math.max(numberOr(schema.minItems, 0), tuple.length, least);
    const length = Math.min(wanted, numberOr(schema.maxItems, MAX_ITEMS), MAX_ITEMS);
    return Array.from({ length }, (_, index) =>
      build(slotOf(root, tuple[index] ?? schema.items, name, `${path}[]`), depth + 1),
    );
  };
  return buildObject(slotOf(root, root, '', ''), 0);
}

export function numberOr<T>(value: Json | undefined, fallback: T): number | T {
  return typeof value === 'number' ? value : fallback;
}

export function accepts(slot: InputSlot, value: Json): boolean {
  return fit(slot.schema, value, { formats: true, budget: slot.budget }).verdict !== 'misfit';
}

/** The allowed number that is nearest to `wanted`. */
export function nearestNumber(slot: InputSlot, wanted: number): number {
  const { schema } = slot;
  const low = numberOr(schema.minimum, Math.floor(numberOr(schema.exclusiveMinimum, -Infinity)) + 1);
  const high = numberOr(schema.maximum, Math.ceil(numberOr(schema.exclusiveMaximum, Infinity)) - 1);
  const clamped = Math.min(Math.max(wanted, low), high);
  const step = numberOr(schema.multipleOf, 1);
  const middle =
    (numberOr(schema.minimum ?? schema.exclusiveMinimum, 0) + numberOr(schema.maximum ?? schema.exclusiveMaximum, 0)) /
    2;
  const candidates = [clamped, Math.ceil(clamped / step) * step, Math.floor(clamped / step) * step, middle];
  return candidates.find((candidate) => accepts(slot, candidate)) ?? clamped;
}

/** `text`, padded or cut to the length that the slot allows. */
export function sized(slot: InputSlot, text: string): string {
  const least = Math.min(numberOr(slot.schema.minLength, 0), MAX_LENGTH);
  return text.padEnd(least, 'a').slice(0, numberOr(slot.schema.maxLength, MAX_LENGTH));
}

/** A seeded string that matches the slot's `pattern`, or `undefined` if none was found. */
export function stringFromPattern(slot: InputSlot, seed: number): string | undefined {
  const schema = { type: 'string', pattern: slot.schema.pattern } as JsonSchema;
  try {
    for (let attempt = 0; attempt < 10; attempt++) {
      const value = (slot.budget ?? budgetOf(slot.schema)).run(() => generateSync(schema, { seed: seed + attempt }));
      if (typeof value === 'string' && value.length <= MAX_LENGTH && accepts(slot, value)) return value;
    }
  } catch {
    // The generator cannot read this pattern, and the caller skips the call.
  }
  return undefined;
}
