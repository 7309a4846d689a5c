// Reading and setting one input in a call's arguments, also where an object wraps it.
import { type Json, type JsonObject, objectOr, ownValue } from '../../../base/json.js';
import type { InputSlot } from '../../../base/schema/sample.js';

type Place = Pick<InputSlot, 'name' | 'path'>;

const wrapperOf = ({ name, path }: Place): string | null => (path === name ? null : path.slice(0, -name.length - 1));

export function valueIn(args: JsonObject, place: Place): Json | undefined {
  const wrapper = wrapperOf(place);
  return ownValue(wrapper === null ? args : objectOr(ownValue(args, wrapper)), place.name);
}

/** `undefined` leaves the input out. */
export function withValue(args: JsonObject, place: Place, value: Json | undefined): JsonObject {
  const set = (object: JsonObject): JsonObject => {
    const { [place.name]: _, ...rest } = object;
    return value === undefined ? rest : { ...object, [place.name]: value };
  };
  const wrapper = wrapperOf(place);
  return wrapper === null ? set(args) : { ...args, [wrapper]: set(objectOr(ownValue(args, wrapper))) };
}

/** The value at a path as a call records it. */
export const valueAt = (args: JsonObject, path: string): Json | undefined =>
  ownValue(args, path) ?? valueIn(args, { path, name: path.split('.').at(-1) ?? path });
