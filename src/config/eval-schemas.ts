import * as z from 'zod';
import { type Environment, MODES } from '../agents/specs/environment.js';
import { type HarnessChoice, MODEL_APIS } from '../agents/specs/harnesses.js';
import { SANDBOX_NAMES } from '../agents/specs/sandboxes.js';
import { jsonObject, keyed, numeric, text } from '../base/checked.js';
import { isObject } from '../base/json.js';

const MOST_RUNS = 10_000;
const word = text.optional();
const texts = z.record(z.string(), text);
const dollars = z.coerce.number().min(0);

const step = z.union([
  keyed({ mcp: z.string().regex(/.\/./, 'expected server/tool'), arguments: jsonObject.optional() }),
  keyed({ reply: text }),
]);
export const harness: z.ZodType<HarnessChoice> = z.union(
  [
    z.string(),
    keyed({
      use: z.string(),
      label: word,
      model: word,
      version: word,
      baseUrl: word,
      api: z.enum(MODEL_APIS).optional(),
      apiKeyEnv: z
        .string()
        .regex(/^[A-Za-z_]\w{0,63}$/, "expected a variable's name, and not the key itself")
        .optional(),
      bearer: z.boolean().optional(),
      headers: texts.optional(),
      price: keyed({
        input: dollars,
        output: dollars,
        cachedInput: dollars.optional(),
        cacheWrite: dollars.optional(),
        cacheWriteHour: dollars.optional(),
      }).optional(),
      app: word,
      command: z.array(text).optional(),
      env: texts.optional(),
      files: texts.optional(),
      authMethod: word,
      script: z.array(z.array(step)).optional(),
    }),
  ],
  'expected the name of a harness, or an object with use',
);

export const host = z
  .string()
  .regex(/^(\*\.)?[^\s/@*]+$/, 'expected a host, such as api.example.com, *.example.com or localhost:3000');
const sandboxName = z.enum(SANDBOX_NAMES);
/** What a config, a jobs file and an environment can all set. */
export const placeSettings = {
  mode: z.enum(MODES).optional(),
  sandbox: z
    .union(
      [sandboxName, keyed({ use: sandboxName, engine: word, image: word })],
      `expected one of ${SANDBOX_NAMES.join(', ')}`,
    )
    .optional(),
  egress: z
    .union([z.enum(['allow-all', 'deny-all']), z.array(host)], 'expected allow-all, deny-all or a list of hosts')
    .optional(),
};

/** What a config, a jobs file and a group can all set. */
export const runSettings = {
  harness: z.union([harness, z.array(harness).min(1)], 'expected a harness, or a list of them').optional(),
  runs: numeric(z.int().min(1).max(MOST_RUNS)),
};

export const environment = z.custom<Environment>(
  (value) => isObject(value) && value.kind === 'environment',
  'expected what defineEnvironment returns',
);
