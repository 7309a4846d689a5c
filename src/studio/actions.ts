import { basename, join } from 'node:path';
import * as z from 'zod';
import { jsonObject } from '../base/checked.js';
import { digestOf } from '../base/digest.js';
import { explained, UsageError } from '../base/errors.js';
import { formatForecast } from '../eval/formats/forecast.js';
import { planEvals, type RunOptions, runEvals } from '../eval/run-evals.js';
import { reviewAttempt } from '../eval/runs.js';
import { OVERRIDES_FILE } from '../overrides/file.js';
import { publish, rollBack } from '../overrides/publish.js';
import type { Workbench } from '../overrides/workbench.js';
import { IGNORE_FILE, ignore, restore } from '../project/ignores.js';
import { checkPublish } from '../project/publish-check.js';
import type { Session } from './session.js';
import { draftWith, preview } from './tool-views.js';
import type { Actions, Handlers, Overview, RunRequest, Views } from './types.js';

const text = z.string();
const form = z.object({
  name: text,
  description: text,
  approval: text,
  hidden: z.boolean(),
  inputSchema: text,
  annotations: jsonObject,
  inputs: z.record(text, text),
});
const request = z.object({
  harness: text,
  runs: z.int().min(1).max(10_000).nullable(),
  maxCost: z.number().positive().nullable(),
  draft: z.boolean(),
});

/** The arguments of everything that the page may ask for. */
export const ARGUMENTS: Record<keyof Views | keyof Actions, z.ZodType[]> = {
  overview: [],
  tool: [text],
  apps: [],
  shown: [text],
  run: [text],
  attempt: [text, text],
  preview: [text, form],
  save: [text, form.nullable()],
  accept: [text, z.array(text)],
  ignore: [text, text],
  restore: [text],
  checkPublish: [],
  publish: [text],
  rollBack: [],
  review: [text, text, z.enum(['pass', 'fail']), text],
  plan: [request],
  start: [request],
  cancel: [],
};

/** The one run that a studio may have under way. */
export class StudioRunner {
  activity: Pick<Overview, 'running' | 'runProblem'> = { running: false, runProblem: null };
  private stopping = new AbortController();
  private ended: Promise<unknown> = Promise.resolve();

  start(options: RunOptions): void {
    if (this.activity.running) throw new UsageError('A run is under way.', 'Wait for it, or cancel it.');
    this.stopping = new AbortController();
    this.activity = { running: true, runProblem: null };
    const onEvent: RunOptions['onEvent'] = (event) => {
      if (event.type === 'begun') this.activity.running = basename(event.directory);
    };
    this.ended = runEvals({ ...options, signal: this.stopping.signal, onEvent })
      .then(() => null, explained)
      .then((runProblem) => {
        this.activity = { running: false, runProblem };
      });
  }

  async cancel(): Promise<null> {
    this.stopping.abort();
    await this.ended;
    return null;
  }
}

export function actionsOf(session: Session, runner: StudioRunner): Handlers<Actions> {
  const { folder } = session;
  const done = (): null => null;
  const editing = async (change: (workbench: Workbench) => void): Promise<null> => {
    const workbench = await session.workbench();
    change(workbench);
    return workbench.save().then(done);
  };
  const runOptions = ({ harness, runs, maxCost, draft }: RunRequest): RunOptions => ({
    config: session.options.config,
    harness: harness
      .split(',')
      .map((name) => name.trim())
      .filter(Boolean),
    runs: runs ?? undefined,
    maxCost: maxCost ?? undefined,
    version: draft ? 'draft' : undefined,
  });

  return {
    preview: async (name, given) => preview(await session.workbench(), name, given),
    save: (name, given) =>
      editing((workbench) => Object.assign(workbench, { draft: draftWith(workbench, name, given) })),
    accept: (key, answers) => editing((workbench) => workbench.accept(workbench.remedy(key), answers)),
    ignore: async (key, reason) =>
      ignore(key, reason, join(folder, IGNORE_FILE), (await session.open()).project.judging.customRules).then(done),
    restore: (key) => restore(key, join(folder, IGNORE_FILE)).then(done),
    async checkPublish() {
      const workbench = await session.workbench();
      const { diff, doubt } = checkPublish(workbench, folder);
      return { changes: diff.changes, doubt, digest: digestOf(workbench.draft) };
    },
    async publish(digest) {
      const workbench = await session.workbench();
      if (digest !== digestOf(workbench.draft))
        throw new UsageError('The draft has changed since you looked at it.', 'Look again.');
      checkPublish(workbench, folder);
      return publish(workbench).then(done);
    },
    rollBack: () => rollBack(join(folder, OVERRIDES_FILE)).then(done),
    review: async (run, id, outcome, reason) =>
      reviewAttempt(session.directoryOf(run), id, { outcome, reason }) && null,
    plan: async (given) => formatForecast(await planEvals(runOptions(given)), { width: 90 }),
    start: (given) => runner.start(runOptions(given)) ?? null,
    cancel: () => runner.cancel(),
  };
}
