import * as z from 'zod';
import { checked, format, jsonObject, keyed, numeric, text, withoutBlanks } from '../base/checked.js';
import { LISTING_MODES, PROFILES } from '../grade/rules/core/settings.js';
import { environment, harness, placeSettings, runSettings } from './eval-schemas.js';
import type { Config, ConfigTarget } from './types.js';

const size = numeric(z.number().positive());
const share = numeric(z.number().min(0).max(1));
const name = z.string().optional();

const oauth = keyed({
  clientId: text.optional(),
  clientSecret: text.optional(),
  browser: z.boolean().optional(),
  scope: name,
  issuer: name,
  port: z.int().min(0).max(65535).optional(),
});

export const targetSchema: z.ZodType<ConfigTarget> = z.union(
  [
    z.string(),
    keyed({
      command: z.string(),
      args: z.array(text).optional(),
      env: z.record(z.string(), text).optional(),
      cwd: name,
    }),
    keyed({
      url: z.string(),
      transport: z.enum(['http', 'sse']).optional(),
      headers: z.record(z.string(), text).optional(),
      oauth: oauth.optional(),
    }),
    keyed({ mcpConfig: z.string(), server: name }),
    keyed({ sample: z.literal(true), bugs: z.array(z.string()).optional() }),
  ],
  'expected a command line, a URL, or an object with command, url or mcpConfig',
);

const budgets = keyed({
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

const pair = keyed({
  create: z.string(),
  key: name,
  read: z.string(),
  readKey: name,
  update: name,
  updateKey: name,
  delete: name,
  deleteKey: name,
});
const bound = keyed({ tool: z.string(), input: z.string() });
const probes = keyed(
  { pairs: z.array(pair).optional(), bounds: z.array(bound).optional() },
  'expected pairs or bounds; to run probes, pass --probes',
);

export const configSchema: z.ZodType<Config> = keyed({
  $schema: name,
  format,
  target: targetSchema.optional(),
  timeout: size,
  args: jsonObject.optional(),
  allowWrites: z.boolean().optional(),
  allow: z.array(z.string()).optional(),
  skip: z.array(z.string()).optional(),
  seed: z.int().optional(),
  probes: probes.optional(),
  failUnder: z.union([z.string(), z.number()]).optional(),
  minProved: numeric(z.number().min(0).max(1)),
  profiles: z.array(z.enum(PROFILES)).optional(),
  listingMode: z.enum(LISTING_MODES).optional(),
  budgets: budgets.optional(),
  include: z.array(z.string()).optional(),
  ...runSettings,
  ...placeSettings,
  environment: environment.optional(),
  judge: harness.optional(),
  concurrency: numeric(z.int().min(1)),
  attemptTimeout: size,
  maxCost: size,
});

export const checkConfig = (data: unknown, path: string): Config =>
  checked(configSchema, withoutBlanks(data), path, 'configuration');
