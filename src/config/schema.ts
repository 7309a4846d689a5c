import * as z from 'zod';
import { checked, format, jsonObject, keyed, numeric, text, withoutBlanks } from '../base/checked.js';
import { toolSettingsSchema } from '../grade/evidence/model.js';
import { probeSettingsSchema } from '../grade/explore/probes/core/settings.js';
import type { RuleSettings } from '../grade/rules/configure.js';
import { NEEDS, PARTS, type Rule, SEVERITIES } from '../grade/rules/core/rule.js';
import { LISTING_MODES, PROFILES } from '../grade/rules/core/settings.js';
import { environment, harness, placeSettings, runSettings } from './eval-schemas.js';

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

export const targetSchema = z.union(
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
      start: name,
    }),
    keyed({ mcpConfig: z.string(), server: name }),
    keyed({ sample: z.literal(true), bugs: z.array(z.string()).optional() }),
  ],
  'expected a command line, a URL, or an object with command, url or mcpConfig',
);
/** A text is a command line, a URL or the path of a saved listing. */
export type ConfigTarget = z.infer<typeof targetSchema>;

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

const levels: z.ZodType<RuleSettings['rules']> = z.record(
  z.string(),
  z.enum(['off', 'note', 'warn', 'warning', 'error'], 'expected off, note, warning or error'),
);
const aFunction = <T>(): z.ZodType<T> => z.custom<T>((value) => typeof value === 'function', 'expected a function');
const rule: z.ZodType<Rule> = keyed({
  id: z.string(),
  severity: z.enum(SEVERITIES),
  needs: z.enum(NEEDS),
  part: z.enum(PARTS).exclude(['effects']),
  summary: z.string(),
  fix: z.string(),
  clients: z.array(z.string()).optional(),
  check: aFunction<Rule['check']>(),
  summarize: aFunction<Rule['summarize']>().optional(),
});

export const checkRules = (data: unknown, path: string): Rule[] =>
  [data].flat().map((one) => checked(rule, one, path, 'custom-rules'));

export const configSchema = keyed({
  $schema: name,
  format,
  target: targetSchema.optional(),
  /** Seconds per request. */
  timeout: size,
  /** Values for inputs, by `name`, by `tool.name`, or as `{ tool: { name: value } }`. */
  args: jsonObject.optional(),
  allowWrites: z.boolean().optional(),
  allow: z.array(z.string()).optional(),
  skip: z.array(z.string()).optional(),
  seed: z.int().optional(),
  /** By the name of a tool, corrections to what `test --dry-run` shows to be inferred about it. */
  tools: z.record(z.string(), toolSettingsSchema).optional(),
  /** Patterns for the files of tests. */
  tests: z.array(z.string()).optional(),
  /** Pairs and bounds that `--probes` cannot find by itself. */
  probes: probeSettingsSchema.optional(),
  /** A grade, or a quality from 1 to 10. */
  failUnder: z.union([z.string(), z.number()]).optional(),
  /** The least share, from 0 to 1, of the tools that are not held which `test` must prove. */
  minProved: numeric(z.number().min(0).max(1)),
  profiles: z.array(z.enum(PROFILES)).optional(),
  listingMode: z.enum(LISTING_MODES).optional(),
  budgets: budgets.optional(),
  /** By ID, the severity that each finding of a rule is to have, or `off`. */
  rules: levels.optional(),
  /** Your own rules, or the paths of files that export them. */
  customRules: z
    .array(z.union([z.string(), rule], 'expected the path of a file, or what defineRule returns'))
    .optional(),
  /** Patterns for the files of evals and jobs. */
  include: z.array(z.string()).optional(),
  ...runSettings,
  ...placeSettings,
  /** Every eval's environment is laid over this one. */
  environment: environment.optional(),
  /** The model behind `c.judge`. By default the attempt's own. */
  judge: harness.optional(),
  concurrency: numeric(z.int().min(1)),
  /** Seconds for each attempt. */
  attemptTimeout: size,
  /** In US dollars, for each run. */
  maxCost: size,
});
/** The contents of `mcp-assay.config.ts`, `.yaml` or `.json`. A flag wins over the same setting here. */
export type Config = z.infer<typeof configSchema>;

/** Gives a TypeScript config its types. */
export const defineConfig = (config: Config): Config => config;

export const checkConfig = (data: unknown, path: string): Config =>
  checked(configSchema, withoutBlanks(data), path, 'configuration');
