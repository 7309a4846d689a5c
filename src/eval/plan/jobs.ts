import { dirname, resolve } from 'node:path';
import { defineEnvironment, type Mode, mcp } from '../../agents/specs/environment.js';
import { checked, withoutBlanks } from '../../base/checked.js';
import { readData, readText } from '../../base/files.js';
import { canonicalJson, type Json, ownValue } from '../../base/json.js';
import { excerpt } from '../../base/text.js';
import { targetOfConfig } from '../../config/load.js';
import { withLines } from '../../grade/suite/load.js';
import { isCall } from '../../grade/suite/types.js';
import type { Overrides } from '../../mcp/overlay/types.js';
import { referencesIn } from '../../mcp/protocol/references.js';
import { checksOf, firstOf, isTruth, type Job, type JobsFile, jobsSchema } from '../authoring/jobs-schema.js';
import { stepsOfJob } from './job-steps.js';
import { attemptJob, rehearseJob, truthsOf } from './job-verdict.js';
import type { EvalProject, JobSteps, LoadedEval, NamedCall } from './types.js';

const DEFAULT_ALIAS = 'server';

export const titleOf = ({ name, prompt }: Job): string => name ?? excerpt(prompt, 60);
export const readJobs = async (path: string): Promise<JobsFile> =>
  checked(jobsSchema, withoutBlanks(await readData(path)), path, 'evals');

/** A job may name tools and inputs as the server does, so that one file serves before and after a rename. */
export function asServed(job: Job, overrides: Overrides | null): Job {
  const renamed = <Call extends NamedCall>(call: Call): Call => {
    const { name = call.tool, inputs } = ownValue(overrides?.tools, call.tool) ?? {};
    const entries = Object.entries(call.arguments ?? {}).map(([input, value]) => [
      ownValue(inputs, input) ?? input,
      value,
    ]);
    return { ...call, tool: name, ...(call.arguments && { arguments: Object.fromEntries(entries) }) };
  };
  const [first, checks] = [firstOf(job), checksOf(job)];
  const { from, equals } = checks ?? {};
  return {
    ...job,
    first: first && renamed(first),
    allow: job.allow?.map((tool) => renamed({ tool }).tool),
    answer: checks && {
      ...checks,
      ...(from && { from: renamed(from) }),
      ...(isTruth(equals) && { equals: renamed(equals) }),
    },
  };
}

/** A dry run has no results, and neither it nor a mock has a state. */
const inMode = (job: Job, mode: Mode | undefined): Job =>
  mode === 'dry' || mode === 'mock'
    ? { ...job, after: undefined, answer: mode === 'dry' ? undefined : job.answer }
    : job;

function objectionTo(
  { prompt, first, answer }: Job,
  { setup }: JobSteps,
  { mode, forcedMode, isOwnTarget }: { mode?: Mode; forcedMode?: Mode; isOwnTarget: boolean },
): LoadedEval['objection'] {
  if (mode === 'dry' || mode === 'mock') {
    const refers =
      setup.some(({ steps }) => steps.some(isCall)) && referencesIn([prompt, first, answer] as Json).length > 0;
    const message = `uses the results of its setup, which does not run in ${mode} mode.`;
    return refers ? { message, cure: 'Leave it out by naming the other jobs, or use another mode.' } : undefined;
  }
  if (forcedMode === 'read-only')
    return {
      message: 'has steps, which may write, and --mode read-only forbids that.',
      cure: 'Leave out the flag, or name only the other jobs.',
    };
  const message = "has steps, which may write, and the target is not the file's own.";
  return isOwnTarget ? undefined : { message, cure: 'To run them against it, name the jobs file on the command line.' };
}

/** Lines are left out, so that a comment changes no job. */
const sourceOf = (job: Job, steps: JobSteps | undefined): string =>
  canonicalJson(job as Json) +
  (steps ? JSON.stringify([...steps.setup, ...steps.teardown].map((list) => list.steps)) : '');

/** Each job of a YAML file, as an eval. `isNamed` says that the command line names the file. */
export async function loadJobs(
  path: string,
  project: EvalProject,
  { mode: forcedMode, isNamed }: { mode?: Mode; isNamed: boolean },
  overrides: Overrides | null,
): Promise<LoadedEval[]> {
  const file = await readJobs(path);
  const { mocks, sandbox, egress, harness, gate, attemptTimeout } = file;
  const target =
    project.target ??
    (file.target === undefined ? undefined : await targetOfConfig(file.target, path, project.variables));
  const alias = file.name ?? target?.alias?.replace(/[^\w-]+/g, '-') ?? DEFAULT_ALIAS;
  const recording =
    file.recording === undefined ? undefined : { kind: 'file' as const, path: resolve(dirname(path), file.recording) };
  const mode = forcedMode ?? file.mode ?? project.config.mode;
  const baseline = defineEnvironment('plain', JSON.parse(JSON.stringify({ sandbox, egress })));
  const placeWith = (own: Pick<Job, 'mode' | 'allow'>) => {
    const allow = own.allow ? [...(file.allow ?? []), ...own.allow] : file.allow;
    // --mode, a dry run and a mock hold for every job.
    const widened = forcedMode ?? (mode === 'dry' || mode === 'mock' ? mode : (own.mode ?? mode));
    const servers = { [alias]: mcp.target(target, { mode: widened, allow, mocks, recording, strict: true }) };
    return {
      mayWrite: widened === 'live' || Boolean(allow?.length),
      servers,
      environment: baseline.extendEnvironment(`with-${alias}`, { mcp: servers }),
    };
  };
  const common = placeWith({});
  const source = { path, file, lineOf: withLines(readText(path)).lineOf };
  const evals: LoadedEval[] = [];
  for (const [index, written] of file.jobs.entries()) {
    const job = inMode(asServed(written, overrides), mode);
    const declared = await stepsOfJob(source, index);
    const steps = mode === 'dry' || mode === 'mock' ? undefined : declared;
    const { mayWrite, servers, environment } = job.allow || job.mode ? placeWith(job) : common;
    const truths = truthsOf(checksOf(job)).map(([truth]) => truth);
    // Without the server, only an answer can be right.
    const compares = file.baseline && job.answer !== undefined;
    const place = compares ? { compare: { baseline, variants: [environment] } } : { environment };
    evals.push({
      titles: [titleOf(job)],
      options: {
        ...place,
        harness,
        gate,
        attemptTimeout,
        runs: job.runs ?? file.runs,
        first: firstOf(job),
        ...(job.elicit && { elicit: job.elicit }),
      },
      gatedBy: [],
      source: sourceOf(written, steps),
      truthServer: servers,
      namedCalls: [firstOf(job) ?? [], truths, (job.allow ?? []).map((tool) => ({ tool }))].flat(),
      needsJudge: checksOf(job)?.judge !== undefined,
      steps,
      objection: declared && objectionTo(job, declared, { mode, forcedMode, isOwnTarget: isNamed || !project.target }),
      rehearse: (context) => rehearseJob(job, context, mayWrite),
      body: (context) => attemptJob(job, context),
    });
  }
  return evals;
}
