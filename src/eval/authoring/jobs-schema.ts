import * as z from 'zod';
import { format, jsonObject, keyed, numeric, text, withoutBlanks } from '../../base/checked.js';
import { placeSettings, runSettings } from '../../config/eval-schemas.js';
import { targetSchema } from '../../config/schema.js';
import { stepsSchema } from '../../grade/suite/schema.js';
import { elicitSchema } from '../../mcp/protocol/types.js';
import { firstCall, gate, mock, serverName } from './schemas.js';

function isPattern(source: string): boolean {
  try {
    return new RegExp(source) instanceof RegExp;
  } catch {
    return false;
  }
}

const filled = text.refine((value) => value.trim() !== '', 'it is empty');
const pattern = text.refine(isPattern, 'expected a regular expression');
const wanted = z.union([filled, z.array(filled).min(1)]);
const truth = keyed({
  tool: z.string(),
  arguments: jsonObject.optional(),
  pick: text.optional(),
  pattern: pattern.optional(),
});
const checks = keyed({
  contains: wanted.optional(),
  equals: z.union([wanted, truth], 'expected a text, a list of texts, or a call').optional(),
  excludes: wanted.optional(),
  matches: pattern.optional(),
  judge: filled.optional(),
  from: truth.optional(),
});

const steps = z.union([z.string(), stepsSchema], 'expected a list of steps, or the path of a tests file').optional();
const fixture = { setup: steps, teardown: steps };

const job = keyed({
  name: filled.optional(),
  prompt: filled,
  keywords: wanted.optional(),
  first: z.union([z.string(), firstCall], 'expected the name of a tool, or tool and arguments').optional(),
  answer: z
    .union(
      [wanted, checks.refine((given) => Object.keys(given).length > 0, 'it checks nothing')],
      'expected a text, a list of texts, or contains, equals, excludes, matches, judge or from',
    )
    .optional(),
  mode: z.literal('live', 'expected live, since a job can only widen the mode of its file').optional(),
  allow: z.array(z.string()).optional(),
  ...fixture,
  after: stepsSchema.min(1, 'expected at least one step').optional(),
  elicit: elicitSchema.optional(),
  runs: runSettings.runs,
});

export const jobsSchema = keyed({
  $schema: z.string().optional(),
  format,
  target: targetSchema.optional(),
  name: serverName.optional(),
  ...runSettings,
  ...placeSettings,
  allow: z.array(z.string()).optional(),
  mocks: z.array(mock).optional(),
  recording: z.string().optional(),
  ...fixture,
  baseline: z.boolean().optional(),
  gate,
  attemptTimeout: numeric(z.number().positive()),
  jobs: z.array(z.preprocess(withoutBlanks, job)).min(1, 'there is no job'),
});

export type JobsFile = z.infer<typeof jobsSchema>;
export type Job = JobsFile['jobs'][number];
export type Truth = z.infer<typeof truth>;
export type Checks = z.infer<typeof checks>;

export const firstOf = ({ first }: Job): Exclude<Job['first'], string> =>
  typeof first === 'string' ? { tool: first } : first;
export const checksOf = ({ answer }: Job): Checks | undefined =>
  typeof answer === 'object' && !Array.isArray(answer)
    ? answer
    : answer === undefined
      ? undefined
      : { contains: answer };
export const isTruth = (value: Checks['equals']): value is Truth => typeof value === 'object' && !Array.isArray(value);
