import * as z from 'zod';
import type { Json } from '../src/base/json.js';
import { configSchema } from '../src/config/schema.js';
import { jobsSchema } from '../src/eval/authoring/jobs-schema.js';
import { attemptSchema } from '../src/eval/store/schemas.js';
import { changesSchema, overridesFileSchema } from '../src/overrides/schemas.js';
import { cliReference } from './reference/cli.js';
import { describeKeys, descriptionsIn } from './reference/descriptions.js';
import { callSchema, diffSchema, fixSchema, lockSchema, planSchema, publishSchema } from './reference/other-schemas.js';
import { reportSchema } from './reference/report-schema.js';
import { rulesReference } from './reference/rules.js';
import { doctorSchema, forecastSchema, runSchema, scorecardSchema, shownSchema } from './reference/run-schemas.js';

function jsonSchema(schema: z.ZodType, description: string, page?: string): string {
  // The input form leaves objects open, so that a document with fields added later still passes.
  const { $schema, ...body } = z.toJSONSchema(schema, { io: 'input', unrepresentable: 'any' });
  if (page) describeKeys(body as Json, descriptionsIn(page));
  return `${JSON.stringify({ $schema, description, ...body }, null, 2)}\n`;
}

/** The files that are written from the code, by path. A test holds them up to date. */
export function generatedFiles(): Record<string, string> {
  return {
    'docs/cli.md': cliReference(),
    'docs/rules.md': rulesReference(),
    'schemas/report.schema.json': jsonSchema(
      reportSchema,
      'What `lint`, `test` and `apps` print with `--json`. Whatever was not measured is null.',
    ),
    'schemas/run.schema.json': jsonSchema(runSchema, 'What `eval --json` and `merge --json` print.'),
    'schemas/forecast.schema.json': jsonSchema(forecastSchema, 'What `eval --dry-run --json` prints.'),
    'schemas/attempt.schema.json': jsonSchema(
      attemptSchema,
      'The record of one attempt, in the attempts folder of a run.',
    ),
    'schemas/scorecard.schema.json': jsonSchema(scorecardSchema, 'What `scorecard --json` prints.'),
    'schemas/doctor.schema.json': jsonSchema(doctorSchema, 'What `doctor --json` prints.'),
    'schemas/shown.schema.json': jsonSchema(shownSchema, 'What `apps --show TOOL --json` prints.'),
    'schemas/config.schema.json': jsonSchema(configSchema, 'mcp-assay.config.yaml or .json', 'configuration'),
    'schemas/jobs.schema.json': jsonSchema(jobsSchema, 'A *.jobs.yaml file.', 'evals'),
    'schemas/overrides.schema.json': jsonSchema(overridesFileSchema, 'mcp-assay.overrides.json'),
    'schemas/edits.schema.json': jsonSchema(changesSchema, 'What `fix --apply` reads.'),
    'schemas/fix.schema.json': jsonSchema(fixSchema, 'What `fix --json` prints.'),
    'schemas/publish.schema.json': jsonSchema(publishSchema, 'What `publish --json` prints.'),
    'schemas/plan.schema.json': jsonSchema(planSchema, 'What `test --dry-run --json` prints.'),
    'schemas/call.schema.json': jsonSchema(callSchema, 'What `call --json` prints.'),
    'schemas/diff.schema.json': jsonSchema(diffSchema, 'What `diff --json` prints.'),
    'schemas/lock.schema.json': jsonSchema(lockSchema, 'What `pin` writes, and `pin --json` prints.'),
  };
}
