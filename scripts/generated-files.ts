import { fileURLToPath } from 'node:url';
import * as z from 'zod';
import type { Json } from '../src/base/json.js';
import { objectOr } from '../src/base/json.js';
import { configSchema } from '../src/config/schema.js';
import { jobsSchema } from '../src/eval/authoring/jobs-schema.js';
import { attemptSchema } from '../src/eval/store/attempt.js';
import { reportSchema } from '../src/grade/score/types.js';
import { testsSchema } from '../src/grade/suite/schema.js';
import { changesSchema, overridesFileSchema } from '../src/overrides/schemas.js';
import { lockSchema } from '../src/pin/types.js';
import { cliReference } from './reference/cli.js';
import { describeFromType, describeKeys, descriptionsIn } from './reference/descriptions.js';
import { callResultSchema, diffSchema, fixSchema, planSchema, publishSchema } from './reference/other-schemas.js';
import { rulesReference } from './reference/rules.js';
import { doctorSchema, forecastSchema, runSchema, scorecardSchema, shownSchema } from './reference/run-schemas.js';
import { type Declarations, withChecker } from './reference/types.js';

/** By name: the schema, what it is, and the exported type or the page of the docs that describes its keys. */
const SCHEMAS: Record<string, [z.ZodType, string, { type?: string; page?: string }]> = {
  report: [
    reportSchema,
    'What `lint`, `test` and `apps` print with `--json`. Whatever was not measured is null.',
    { type: 'Report' },
  ],
  run: [runSchema, 'What `eval --json` and `merge --json` print.', { type: 'RunSummary' }],
  forecast: [forecastSchema, 'What `eval --dry-run --json` prints.', { type: 'Forecast' }],
  attempt: [attemptSchema, 'The record of one attempt, in the attempts folder of a run.', { type: 'Attempt' }],
  scorecard: [scorecardSchema, 'What `scorecard --json` prints.', { type: 'Scorecard' }],
  doctor: [doctorSchema, 'What `doctor --json` prints.', { type: 'Diagnosis' }],
  shown: [shownSchema, 'What `apps --show TOOL --json` prints.', { type: 'Shown' }],
  config: [configSchema, 'mcp-assay.config.yaml or .json', { page: 'configuration' }],
  tests: [testsSchema, 'A *.tests.yaml file.', { page: 'tests' }],
  jobs: [jobsSchema, 'A *.jobs.yaml file.', { page: 'evals' }],
  overrides: [overridesFileSchema, 'mcp-assay.overrides.json', {}],
  edits: [changesSchema, 'What `fix --apply` reads.', {}],
  fix: [fixSchema, 'What `fix --json` prints.', { type: 'FixReport' }],
  publish: [publishSchema, 'What `publish --json` prints.', { type: 'PublishCheck' }],
  plan: [planSchema, 'What `test --dry-run --json` prints.', { type: 'Plan' }],
  call: [callResultSchema, 'What `call --json` prints.', { type: 'CallResult' }],
  diff: [diffSchema, 'What `diff --json` prints.', { type: 'Diff' }],
  lock: [lockSchema, 'What `pin` writes, and `pin --json` prints.', { type: 'Lock' }],
};

const LIBRARY = fileURLToPath(new URL('../src/index.ts', import.meta.url));

function jsonSchemas({ checker, exportsOf }: Declarations): [path: string, text: string][] {
  const types = exportsOf(LIBRARY);
  return Object.entries(SCHEMAS).map(([name, [schema, description, { type, page }]]) => {
    // The input form leaves objects open, so that a document with fields added later still passes.
    const { $schema, ...shared } = z.toJSONSchema(schema, { io: 'input', unrepresentable: 'any' });
    const body: Json = JSON.parse(JSON.stringify(shared));
    if (page) describeKeys(body, descriptionsIn(page));
    if (type) describeFromType(body, types.get(`type ${type}`), checker);
    return [`schemas/${name}.schema.json`, `${JSON.stringify({ $schema, description, ...objectOr(body) }, null, 2)}\n`];
  });
}

/** The files that are written from the code, by path. A test holds them up to date. */
export function generatedFiles(): Record<string, string> {
  return {
    'docs/cli.md': cliReference(),
    'docs/rules.md': rulesReference(),
    ...Object.fromEntries(withChecker([LIBRARY], jsonSchemas)),
  };
}
