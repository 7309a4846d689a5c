import { UsageError } from '../base/errors.js';
import { readData } from '../base/files.js';
import { isObject, type JsonObject } from '../base/json.js';

/** Reads values for inputs from a JSON, YAML or TOML file. */
export async function readArgsFile(path: string): Promise<JsonObject> {
  const data = await readData(path);
  if (isObject(data)) return data;
  throw new UsageError(
    `${path} does not hold names with their values.`,
    'Write it as {"name": "value", "tool.name": "value"}.',
  );
}
