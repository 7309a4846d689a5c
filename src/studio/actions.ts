import { join } from 'node:path';
import * as z from 'zod';
import { jsonObject } from '../base/checked.js';
import { digestOf } from '../base/digest.js';
import { UsageError } from '../base/errors.js';
import { isObject, ownValue, parseJson } from '../base/json.js';
import { loadConfig } from '../config/load.js';
import { formatForecast } from '../eval/formats/forecast.js';
import { planEvals, type RunOptions } from '../eval/run-evals.js';
import { reviewAttempt } from '../eval/runs.js';
import type { CallResult } from '../grade/explore/call-tool.js';
import { lastingKey } from '../grade/rules/findings.js';
import { isUnsafeToRepeat } from '../grade/score/commands.js';
import { onlyReads } from '../grade/suite/against-listing.js';
import { addTest } from '../init/add-test.js';
import type { SeenCall } from '../init/steps.js';
import { readReply } from '../mcp/protocol/reply.js';
import { toolsOf } from '../mcp/protocol/tool.js';
import { OVERRIDES_FILE } from '../overrides/file.js';
import { publish, rollBack } from '../overrides/publish.js';
import { isSame } from '../overrides/stage.js';
import type { Workbench } from '../overrides/workbench.js';
import { IGNORE_FILE, ignore, restore } from '../project/ignores.js';
import { checkPublish } from '../project/publish-check.js';
import { answerOf, owedReply, requireCall } from './call-views.js';
import type { Commands } from './commands.js';
import { draftWith, preview, rebased, resolved } from './editor.js';
import type { StudioRunner } from './runner.js';
import type { Session } from './session.js';
import { servedNames } from './tool-views.js';
import type { Actions, Handlers, RunRequest, Views } from './types.js';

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
  jobs: z.array(text).min(1).optional(),
});

/** The arguments of everything that the page may ask for. */
export const ARGUMENTS: Record<keyof Views | keyof Actions, z.ZodType[]> = {
  overview: [],
  tool: [text],
  calls: [],
  call: [z.int()],
  rule: [text],
  apps: [],
  shown: [text],
  run: [text],
  attempt: [text, text],
  preview: [text, form],
  save: [text, form.nullable(), form.optional()],
  resolve: [text.nullable(), z.enum(['keep', 'remove'])],
  discard: [],
  accept: [text, z.array(text)],
  ignore: [text, text, z.array(text).optional()],
  restore: [text],
  checkPublish: [],
  publish: [text],
  rollBack: [z.int().optional()],
  regrade: [text],
  send: [text, text, z.boolean()],
  saveTest: [text.trim().min(1), z.int().nullable()],
  jobs: [],
  review: [text, text, z.enum(['pass', 'fail']), text],
  plan: [request],
  start: [request],
  cancel: [],
};

export function actionsOf(session: Session, runner: StudioRunner, commands: Commands): Handlers<Actions> {
  const { folder } = session;
  const done = (): null => null;
  let lastSent: SeenCall | null = null;
  const editing = async (change: (workbench: Workbench) => void): Promise<null> => {
    const workbench = await session.workbench();
    change(workbench);
    return workbench.save().then(done);
  };
  const runOptions = ({ harness, runs, maxCost, draft, jobs }: RunRequest): RunOptions => ({
    filters: jobs,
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
    save: (name, given, base) =>
      editing((workbench) => {
        workbench.draft = draftWith(workbench, name, given && base ? rebased(workbench, name, given, base) : given);
      }),
    resolve: (name, choice) =>
      editing((workbench) => {
        workbench.draft = resolved(workbench, name, choice);
      }),
    discard: () => editing((workbench) => workbench.discard()),
    accept: (key, answers) =>
      editing((workbench) => {
        const before = workbench.draft;
        workbench.accept(workbench.remedy(key), answers);
        if (isSame(before, workbench.draft))
          throw new UsageError('Those are the words that it has now, so nothing is changed.', 'Write new ones.');
      }),
    async ignore(key, reason, tools) {
      const { project, workbench } = await session.open();
      // By the server's own names, which no later rename changes.
      const ownNames = new Map([...(workbench ? servedNames(workbench) : [])].map(([own, served]) => [served, own]));
      const lasting = tools?.length
        ? lastingKey(
            key.split(':')[0] ?? '',
            tools.map((tool) => ownNames.get(tool) ?? tool),
          )
        : key;
      return ignore(lasting, reason, join(folder, IGNORE_FILE), project.judging.customRules).then(done);
    },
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
    rollBack: (version) => rollBack(join(folder, OVERRIDES_FILE), version).then(done),
    async regrade(command) {
      const [{ evidence }, { project }] = [await session.graded(), await session.open()];
      return commands.grade(evidence, project, command).then(done);
    },
    async send(tool, given, isConfirmed) {
      const [args, { evidence }] = [parseJson(given), await session.graded()];
      if (!isObject(args))
        throw new UsageError('The arguments are not a JSON object.', 'Check their brackets, quotes and commas.');
      const { tools, skip = [] } = (await loadConfig(session.options.config)).config;
      const isBarred =
        (ownValue(tools, tool)?.effect ?? 'read') !== 'read' ||
        [...skip, ...(evidence.options?.skip ?? [])].includes(tool);
      if (!isConfirmed && (isBarred || !(await onlyReads({ tool, arguments: args }, toolsOf(evidence.listing)))))
        return { doubt: `This call of ${tool} is not known to only read. It may change real data, or spend money.` };
      const result = (await commands.call(evidence, tool, args)) as unknown as CallResult;
      lastSent = result;
      return { ...answerOf(result.reply, result.milliseconds, result.tokens), owed: owedReply(evidence, result) };
    },
    async saveTest(name, at) {
      const { evidence } = await session.graded();
      if (at !== null && isUnsafeToRepeat(evidence, requireCall(evidence, at)))
        throw new UsageError(
          'This call changed a record of that run alone, and its ID may belong to another record later.',
          'Write a test that first makes the record. See docs/tests.md.',
        );
      const call = at === null ? lastSent : requireCall(evidence, at);
      if (!call) throw new UsageError('No call has been sent.', 'Send one first.');
      const owed = owedReply(evidence, call);
      // Such a fault may be a success in form, which a test that expects no more than that would pass.
      if (owed === 'success' && readReply(call.reply).status === 'ok')
        throw new UsageError(
          'This reply is a fault, and a test that only expects a success would pass on it.',
          'Fix the tool, send the call again, and save it then.',
        );
      return addTest(folder, name, call, owed ? { error: owed === 'error' } : undefined);
    },
    jobs: async () =>
      (await planEvals({ config: session.options.config })).evals.map(({ id, title }) => ({ id, title })),
    review: async (run, id, outcome, reason) =>
      reviewAttempt(session.directoryOf(run), id, { outcome, reason }) && null,
    plan: async (given) => formatForecast(await planEvals(runOptions(given)), { width: 90 }),
    start: (given) => runner.start(runOptions(given)),
    cancel: () => runner.cancel(),
  };
}
