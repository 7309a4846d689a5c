import { dirname, relative, resolve } from 'node:path';
import { UsageError } from '../../base/errors.js';
import type { Json } from '../../base/json.js';
import { didYouMean } from '../../base/text.js';
import { checkStep, loadSuite, stepsAt } from '../../grade/suite/load.js';
import { isCall, type LineOf } from '../../grade/suite/types.js';
import { referencesIn } from '../../mcp/protocol/references.js';
import type { Job, JobsFile } from '../authoring/jobs-schema.js';
import type { JobSteps, StepList } from './types.js';

type Fixture = Pick<Job, 'setup' | 'teardown'>;

export interface JobsSource {
  path: string;
  file: JobsFile;
  lineOf: LineOf;
}

/** A tests file that is named for its setup brings its teardown along. */
async function listOf(
  { path, lineOf }: JobsSource,
  owner: Fixture,
  part: keyof Fixture,
  where: PropertyKey[],
): Promise<StepList> {
  const given = owner[part] ?? (typeof owner.setup === 'string' ? owner.setup : []);
  if (typeof given !== 'string') return { path, steps: stepsAt(given, lineOf, [...where, part]) };
  const suite = await loadSuite({ path: relative('.', resolve(dirname(path), given)), isTrusted: true });
  return { path: suite.path, steps: suite[part] };
}

function checkLists(lists: StepList[], known: Map<string, string[]>): void {
  for (const { path, steps } of lists)
    for (const step of steps.filter(isCall)) {
      if (step.expect?.snapshot)
        throw new UsageError(
          `${path}:${step.lineOf('expect')}: a job keeps no snapshot.`,
          'Expect its data or its text.',
        );
      checkStep(path, step, known);
    }
}

/** A job's steps and those of its file, or `undefined` if there is none. Throws a `UsageError` for a reference that leads nowhere. */
export async function stepsOfJob(source: JobsSource, index: number): Promise<JobSteps | undefined> {
  const { path, file, lineOf } = source;
  const [job, where] = [file.jobs[index] as Job, ['jobs', index]];
  const filled = (lists: StepList[]): StepList[] => lists.filter(({ steps }) => steps.length > 0);
  const setup = filled([await listOf(source, file, 'setup', []), await listOf(source, job, 'setup', where)]);
  const teardown = filled([await listOf(source, job, 'teardown', where), await listOf(source, file, 'teardown', [])]);
  const after = filled([{ path, steps: stepsAt(job.after, lineOf, [...where, 'after']) }]);
  if (setup.length + teardown.length + after.length === 0) return undefined;

  const known = new Map<string, string[]>();
  checkLists(setup, known);
  const names = [...known.keys(), 'folder', 'lbrace'];
  // With no call before it, a prompt is plain text.
  const references = known.size === 0 ? [] : referencesIn([job.prompt, job.first, job.answer] as Json);
  const stray = references.map((reference) => reference.split(/[.[]/)[0] ?? '').find((name) => !names.includes(name));
  if (stray !== undefined)
    throw new UsageError(
      `${path}:${lineOf(...where)}: {{${stray}}} names no step of the setup.`,
      `${didYouMean(stray, names)}A model is given no variable. For a plain {{, write {{lbrace}}{.`,
    );
  checkLists([...after, ...teardown], known);
  return { setup, after, teardown };
}
