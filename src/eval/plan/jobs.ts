import { dirname, resolve } from 'node:path';
import { defineEnvironment, type Mode, mcp } from '../../agents/specs/environment.js';
import { checked, withoutBlanks } from '../../base/checked.js';
import { readData } from '../../base/files.js';
import { canonicalJson, type Json, type JsonObject, ownValue } from '../../base/json.js';
import { excerpt, listOf, quote } from '../../base/text.js';
import { targetOfConfig } from '../../config/load.js';
import type { Overrides } from '../../mcp/overlay/types.js';
import { mentions, truthIn } from '../authoring/answers.js';
import { isIntended } from '../authoring/behaviour.js';
import type { Turn } from '../authoring/evals.js';
import { type Checks, type Job, jobsSchema } from '../authoring/jobs-schema.js';
import { type AttemptContext, type EvalProject, type LoadedEval, TruthMoved } from './types.js';

const DEFAULT_ALIAS = 'server';

const firstOf = ({ first }: Job): Exclude<Job['first'], string> =>
  typeof first === 'string' ? { tool: first } : first;
const checksOf = ({ answer }: Job): Checks | undefined =>
  typeof answer === 'string' || Array.isArray(answer) ? { contains: answer } : answer;

function requireValues(reply: string, values: string[]): void {
  const lacking = values.filter((value) => !mentions(reply, value));
  if (lacking.length > 0)
    throw new Error(`The answer lacks ${listOf(lacking.map((value) => quote(value, 40)))}: ${quote(reply, 100)}`);
}

/** With no answer to check, a job is done by the right call. */
function requireCall(job: Job, { toolCalls }: Turn): void {
  const first = firstOf(job);
  const calls = toolCalls.filter((call) => call.mcp);
  if (!calls[0]) throw new Error('The agent never called the server.');
  if (first && !isIntended(calls[0], first))
    throw new Error(`The first call was ${calls[0].mcp?.tool} ${excerpt(JSON.stringify(calls[0].input), 80)}.`);
  // A write that was held back was still the right thing to try.
  const judged = first ? [calls[0]] : calls;
  if (!judged.some(({ ok, answeredBy }) => ok || answeredBy === 'read-only'))
    throw new Error(`${calls[0].mcp?.tool} failed: ${quote(calls[0].output, 100)}.`);
}

async function runJob(job: Job, context: AttemptContext, isDry: boolean): Promise<void> {
  const checks = isDry ? undefined : checksOf(job);
  const { contains = [], matches, judge, from } = checks ?? {};
  const takeTruth = async (when: 'before' | 'after'): Promise<string[]> => {
    if (!from) return [];
    const values = truthIn(await context.callAside(from.tool, from.arguments ?? {}), from);
    context.note({ type: 'truth', when, values });
    return values;
  };
  const before = await takeTruth('before');
  const turn = await context.send(job.prompt);
  if (!checks) return requireCall(job, turn);

  requireValues(turn.text, [contains].flat());
  if (matches !== undefined && !new RegExp(matches, 'i').test(turn.text))
    throw new Error(`The answer does not match ${matches}: ${quote(turn.text, 100)}`);
  const gives = (values: string[]): boolean => values.every((value) => mentions(turn.text, value));
  const after = await takeTruth('after');
  if (!gives(before) && !gives(after)) {
    if (canonicalJson(before.toSorted()) !== canonicalJson(after.toSorted()))
      throw new TruthMoved(
        `The ground truth moved from ${excerpt(listOf(before), 60)} to ${excerpt(listOf(after), 60)}.`,
      );
    requireValues(turn.text, before);
  }
  if (judge) await context.judge(judge);
}

/** A job may name tools and inputs as the server does, so that one file serves before and after a rename. */
function asServed(job: Job, overrides: Overrides | null): Job {
  const renamed = <Call extends { tool: string; arguments?: JsonObject }>(call: Call): Call => {
    const { name = call.tool, inputs } = ownValue(overrides?.tools, call.tool) ?? {};
    const entries = Object.entries(call.arguments ?? {}).map(([input, value]) => [
      ownValue(inputs, input) ?? input,
      value,
    ]);
    return { ...call, tool: name, ...(call.arguments && { arguments: Object.fromEntries(entries) }) };
  };
  const [first, checks] = [firstOf(job), checksOf(job)];
  return {
    ...job,
    first: first && renamed(first),
    answer: checks?.from ? { ...checks, from: renamed(checks.from) } : job.answer,
  };
}

/** Each job of a YAML file, as an eval. */
export async function loadJobs(
  path: string,
  project: EvalProject,
  forcedMode: Mode | undefined,
  overrides: Overrides | null,
): Promise<LoadedEval[]> {
  const file = checked(jobsSchema, withoutBlanks(await readData(path)), path, 'evals');
  const { allow, mocks, sandbox, egress, harness, gate, attemptTimeout } = file;
  const target =
    project.target ??
    (file.target === undefined ? undefined : await targetOfConfig(file.target, path, project.variables));
  const alias = file.name ?? target?.alias?.replace(/[^\w-]+/g, '-') ?? DEFAULT_ALIAS;
  const recording =
    file.recording === undefined ? undefined : { kind: 'file' as const, path: resolve(dirname(path), file.recording) };
  const mode = forcedMode ?? file.mode ?? project.config.mode;
  const server = mcp.target(target, { mode, allow, mocks, recording, strict: true });
  const baseline = defineEnvironment('plain', JSON.parse(JSON.stringify({ sandbox, egress })));
  const environment = baseline.extendEnvironment(`with-${alias}`, { mcp: { [alias]: server } });
  return file.jobs.map((written) => {
    const job = asServed(written, overrides);
    // Without the server, only an answer can be right.
    const compares = file.baseline && job.answer !== undefined && mode !== 'dry';
    const place = compares ? { compare: { baseline, variants: [environment] } } : { environment };
    return {
      titles: [job.name ?? excerpt(job.prompt, 60)],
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
      source: canonicalJson(written as Json),
      truthServer: { [alias]: server },
      namedCalls: [firstOf(job), checksOf(job)?.from].filter((call) => call !== undefined),
      needsJudge: checksOf(job)?.judge !== undefined,
      body: (context) => runJob(job, context, mode === 'dry'),
    };
  });
}
