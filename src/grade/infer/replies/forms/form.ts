import type { Json, JsonObject } from '../../../../base/json.js';

/** The data that a text holds, and the words around it. */
export interface Parsed {
  value: Json;
  frame: string;
}

export interface Row {
  /** Equal for the same record in two replies. */
  text: string;
  fields: JsonObject;
  /** The heading that it stands under. */
  group?: string;
}
