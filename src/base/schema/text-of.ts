/** `String` for foreign JSON. `String` itself throws on an object that has a key named `toString`. */
export const textOf = (value: unknown): string =>
  typeof value === 'object' && value !== null ? JSON.stringify(value) : String(value);
