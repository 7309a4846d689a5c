import * as z from 'zod';
import { UsageError } from '../base/errors.js';
import { isObject, type JsonObject, objectOr } from '../base/json.js';
import { didYouMean, listOf } from '../base/text.js';
import { LISTING_MODES, PROFILES } from '../rules/settings.js';
import type { Config } from './types.js';

/** YAML reads `PORT: 8080` and `DEBUG: true` as a number and a boolean. */
const text = z.preprocess(
  (value) => (typeof value === 'number' || typeof value === 'boolean' ? String(value) : value),
  z.string(),
);
const numeric = (schema: z.ZodNumber): z.ZodOptional<z.ZodType<number>> =>
  z
    .preprocess((value) => (typeof value === 'string' && /^[\d.]+$/.test(value) ? Number(value) : value), schema)
    .optional();
const size = numeric(z.number().positive());
const share = numeric(z.number().min(0).max(1));

const oauth = z.strictObject({
  clientId: text.optional(),
  clientSecret: text.optional(),
  browser: z.boolean().optional(),
  scope: z.string().optional(),
  issuer: z.string().optional(),
  port: z.int().min(0).max(65535).optional(),
});

const TARGETS = {
  command: z.strictObject({
    command: z.string(),
    args: z.array(text).optional(),
    env: z.record(z.string(), text).optional(),
    cwd: z.string().optional(),
  }),
  url: z.strictObject({
    url: z.string(),
    transport: z.enum(['http', 'sse']).optional(),
    headers: z.record(z.string(), text).optional(),
    oauth: oauth.optional(),
  }),
  mcpConfig: z.strictObject({ mcpConfig: z.string(), server: z.string().optional() }),
};

const budgets = z.strictObject({
  listingTokens: size,
  toolTokens: size,
  toolCount: size,
  descriptionChars: size,
  instructionChars: size,
  responseTokens: size,
  duplicatePayload: share,
  errorTokens: size,
  errorGuidance: share,
  annotationAccuracy: share,
  selfNoise: share,
});

const name = z.string().optional();
const pair = z.strictObject({
  create: z.string(),
  key: name,
  read: z.string(),
  readKey: name,
  update: name,
  updateKey: name,
  delete: name,
  deleteKey: name,
});
const bound = z.strictObject({ tool: z.string(), input: z.string() });
const probes = z.strictObject(
  { pairs: z.array(pair).optional(), bounds: z.array(bound).optional() },
  'expected pairs or bounds; to run probes, pass --probes',
);

const settings = z.strictObject({
  probes: probes.optional(),
  $schema: z.string().optional(),
  format: z.literal(1, 'this version reads format 1, so upgrade mcp-assay').optional(),
  target: z.string('expected a command line, a URL, or an object with command, url or mcpConfig').optional(),
  timeout: size,
  args: z.custom<JsonObject>(isObject, 'expected names with their values').optional(),
  allowWrites: z.boolean().optional(),
  allow: z.array(z.string()).optional(),
  skip: z.array(z.string()).optional(),
  seed: z.int().optional(),
  failUnder: z.union([z.string(), z.number()]).optional(),
  profiles: z.array(z.enum(PROFILES)).optional(),
  listingMode: z.enum(LISTING_MODES).optional(),
  budgets: budgets.optional(),
});

export function checkConfig(data: unknown, path: string): Config {
  // In YAML, a key with nothing under it is null, and so is a file of comments.
  const given = isObject(data)
    ? Object.fromEntries(Object.entries(data).filter(([, value]) => value !== null))
    : (data ?? {});
  // Choosing the target's form first gives an error about that form, and not about all three.
  const form = Object.entries(TARGETS).find(([key]) => key in objectOr(objectOr(given).target))?.[1];
  const parsed = (form ? settings.extend({ target: form }) : settings).safeParse(given);
  if (parsed.success) return parsed.data;

  const [issue] = parsed.error.issues;
  const place = issue?.path.join('.') ?? '';
  if (issue?.code !== 'unrecognized_keys') {
    throw new UsageError(
      `${path}${place && `, at ${place}`}: ${issue?.message.replace('Invalid input: ', '')}.`,
      'See docs/configuration.md for every setting.',
    );
  }
  const owners: Record<string, z.ZodObject | undefined> = {
    '': settings,
    budgets,
    target: form,
    'target.oauth': oauth,
    probes,
    'probes.pairs': pair,
    'probes.bounds': bound,
  };
  const known = Object.keys(owners[place.replace(/\.\d+$/, '')]?.shape ?? {}).filter((key) => key !== '$schema');
  const [key = ''] = issue.keys;
  throw new UsageError(
    `${path} has the unknown key ${place && `${place}.`}${key}.`,
    `${didYouMean(key, known)}Known there: ${listOf(known, 20)}.`,
  );
}
