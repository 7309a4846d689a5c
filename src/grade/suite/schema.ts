import * as z from 'zod';
import { format, json, jsonObject, keyed, numeric, text } from '../../base/checked.js';
import { elicitSchema } from '../../mcp/protocol/types.js';

const expectation = keyed({
  error: z.boolean('expected true or false').optional(),
  text: json.optional(),
  data: json.optional(),
  maxTokens: numeric(z.number().positive()),
  maxMs: numeric(z.number().positive()),
  snapshot: z
    .union([z.boolean(), keyed({ mask: z.array(z.string()) })], 'expected true, or mask with a list')
    .optional(),
});
export type Expectation = z.infer<typeof expectation>;

const plainName = z.string().regex(/^[\w-]+$/, 'expected a plain name');

const judged = {
  as: plainName.optional(),
  capture: z.record(plainName, z.string()).optional(),
  expect: expectation.nullish(),
  elicit: elicitSchema.optional(),
};

const callStep = keyed({ tool: z.string(), arguments: jsonObject.nullish(), ...judged });
export type CallStep = z.infer<typeof callStep>;

const resourceStep = keyed({ resource: z.string(), ...judged });
const promptStep = keyed({ prompt: z.string(), arguments: jsonObject.nullish(), ...judged });
export type FeatureStep = z.infer<typeof resourceStep> | z.infer<typeof promptStep>;

const commandStep = keyed({ run: z.string(), timeout: numeric(z.number().positive()) });
export type CommandStep = z.infer<typeof commandStep>;

export const stepsSchema = z.array(
  z.union([callStep, resourceStep, promptStep, commandStep], 'expected a step with tool, resource, prompt or run'),
  'expected a list of steps',
);

const test = keyed({
  name: text,
  skip: z.union([z.boolean(), z.string()], 'expected true or a reason').optional(),
  steps: stepsSchema.min(1, 'expected at least one step'),
});

export const testsSchema = keyed(
  {
    $schema: z.string().optional(),
    format,
    setup: stepsSchema.optional(),
    teardown: stepsSchema.optional(),
    tests: z.array(test, 'expected a list of tests').optional(),
  },
  'expected tests, setup or teardown',
);
/** The contents of a `*.tests.yaml` file. */
export type TestsFile = z.infer<typeof testsSchema>;
