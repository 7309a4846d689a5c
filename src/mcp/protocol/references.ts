// The `{{step.data.id}}` by which a step of a chain or of a test uses an earlier result.
import { isObject, type Json, type JsonObject, leaves, valuesAt } from '../../base/json.js';

const REFERENCE = /\{\{\s*([^{}]*?)\s*\}\}/g;
const WHOLE_REFERENCE = /^\{\{\s*([^{}]*?)\s*\}\}$/;

/** Its message is the path of a reference that leads nowhere. */
export class NothingThere extends Error {}

export const nameOfStep = ({ as, tool }: { as?: string; tool: string }): string => as ?? tool.replaceAll('.', '_');
export const referencesIn = (template: Json | undefined): string[] =>
  leaves(template).flatMap(({ value }) => [...String(value).matchAll(REFERENCE)].map(([, path = '']) => path));

/** A text in which nothing is taken for a reference. */
export const literal = (text: string): string => text.replace(/\{(?=\{)/g, '{{lbrace}}');

function lookUp(path: string, scope: JsonObject): Json | undefined {
  const values = valuesAt(scope, path);
  const value = path.includes('*') ? values : values[0];
  // An optional input that was not given is left out of the call.
  if (value === undefined && !path.startsWith('input.')) throw new NothingThere(path);
  return value;
}

/** A text that is one reference takes the value with its type. In a longer one, the value becomes text. */
export function filled(template: Json | undefined, scope: JsonObject): Json | undefined {
  if (Array.isArray(template)) return template.map((item) => filled(item, scope)).filter((item) => item !== undefined);
  if (isObject(template))
    return Object.fromEntries(
      Object.entries(template)
        .map(([key, value]) => [key, filled(value, scope)])
        .filter(([, value]) => value !== undefined),
    );
  if (typeof template !== 'string') return template;
  const [, whole] = WHOLE_REFERENCE.exec(template) ?? [];
  if (whole !== undefined) return lookUp(whole, scope);
  return template.replace(REFERENCE, (_, path) => {
    const value = lookUp(path, scope);
    // "/data/{{input.folder}}" without its folder would name all of /data.
    if (value === undefined) throw new NothingThere(path);
    return typeof value === 'string' ? value : JSON.stringify(value);
  });
}

/** What later steps can refer to. */
export const referable = (text: string, data: Json | undefined): JsonObject => ({
  text,
  lines: text.split(/\r?\n/).filter((line) => line.trim() !== ''),
  data,
});
