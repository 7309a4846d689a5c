import * as z from 'zod';
import { UsageError } from './errors.js';
import { readOwnText, requireFormat } from './files.js';
import { isObject, type Json, type JsonObject, objectOr, parseJson } from './json.js';
import { didYouMean, listOf } from './text.js';

/** An object that refuses unknown keys, and hands `checked` the known ones to suggest. */
export function keyed<Shape extends z.ZodRawShape>(
  shape: Shape,
  otherwise?: string,
): z.ZodObject<Shape, z.core.$strict> {
  return z.strictObject(shape, {
    error: ({ code }) => (code === 'unrecognized_keys' ? Object.keys(shape).join(' ') : otherwise),
  });
}

/** YAML reads `PORT: 8080` and `DEBUG: true` as a number and a boolean. */
export const text: z.ZodType<string> = z
  .union([z.string(), z.number(), z.boolean()], {
    error: ({ input }) => (input === undefined ? 'it is missing' : 'expected a text'),
  })
  .transform(String);

export const numeric = (schema: z.ZodNumber): z.ZodOptional<z.ZodType<number>> =>
  z
    .preprocess((value) => (typeof value === 'string' && /^[\d.]+$/.test(value) ? Number(value) : value), schema)
    .optional();

/** In YAML, a key with nothing under it is null, and so is a file of comments. */
export const withoutBlanks = (data: unknown): unknown =>
  isObject(data) ? Object.fromEntries(Object.entries(data).filter(([, value]) => value !== null)) : (data ?? {});

/** Of a union's forms, the complaint of the one that the value comes closest to. */
function telling(issues: z.core.$ZodIssue[]): z.core.$ZodIssue {
  // A mistyped key also leaves the right one missing.
  const issue = (issues.find(({ code }) => code === 'unrecognized_keys') ?? issues[0]) as z.core.$ZodIssue;
  if (issue.code !== 'invalid_union') return issue;
  const distance = (errors: z.core.$ZodIssue[]): number =>
    errors.reduce((total, error) => total + ('keys' in error ? error.keys.length : 1), 0);
  const near = issue.errors.filter(
    (errors) =>
      errors.length > 0 &&
      !errors.every(({ code, path }) => path.length === 0 && code !== 'unrecognized_keys' && code !== 'invalid_union'),
  );
  const [nearest] = near.sort((a, b) => distance(a) - distance(b));
  if (!nearest) return issue;
  const inner = telling(nearest);
  return { ...inner, path: [...issue.path, ...inner.path] };
}

/** The data, or a `UsageError` that names the place and the cure. `file` may give a line too, and `page` is in the docs. */
export function checked<T>(
  schema: z.ZodType<T>,
  data: unknown,
  file: string | ((path: PropertyKey[]) => string),
  page: string,
): T {
  const parsed = schema.safeParse(data);
  if (parsed.success) return parsed.data;
  const issue = telling(parsed.error.issues);
  const place = issue.path.join('.');
  const owner =
    typeof file === 'string' ? file : file([...issue.path, ...('keys' in issue ? issue.keys.slice(0, 1) : [])]);
  if (issue.code !== 'unrecognized_keys')
    throw new UsageError(
      `${owner}${place && `, at ${place}`}: ${plainly(issue.message)}.`,
      `See docs/${page}.md for every setting.`,
    );
  const known = issue.message.split(' ').filter((key) => key !== '$schema');
  const [key = ''] = issue.keys;
  throw new UsageError(
    `${owner} has the unknown key ${place && `${place}.`}${key}.`,
    `${didYouMean(key, known)}Known there: ${listOf(known, 30)}.`,
  );
}

export const json = z.custom<Json>((value) => value !== undefined, 'it is missing');
export const jsonObject = z
  .custom<JsonObject>(isObject, 'expected names with their values')
  .meta({ type: 'object', additionalProperties: {} });
export const format = z.literal(1, 'this version reads format 1, so upgrade mcp-assay').optional();

/** The contents of a file that mcp-assay wrote, or a `UsageError` that names the damage. */
export function checkedStored<T>(schema: z.ZodType<T>, data: Json | undefined, path: string, cure: string): T {
  requireFormat(objectOr(data).format, path);
  const parsed = schema.safeParse(data);
  if (parsed.success) return parsed.data;
  const { path: place, message } = telling(parsed.error.issues);
  throw new UsageError(
    `${path} is damaged${place.length > 0 ? ` at ${place.join('.')}` : ''}: ${plainly(message)}.`,
    cure,
  );
}

/** The lines of a file of JSON lines that fit the schema. One that was cut or damaged is left out. */
export const checkedLines = <T>(schema: z.ZodType<T>, path: string): T[] =>
  readOwnText(path)
    .split('\n')
    .flatMap((line) => schema.safeParse(parseJson(line)).data ?? []);

const plainly = (message: string): string =>
  message.replace('Invalid input: ', '').replace(/expected \w+, received undefined/, 'it is missing');

export const problemSchema = z.object({ message: z.string(), cure: z.string(), stderr: z.array(z.string()) });
