import type { AppOptions } from '../../apps/view-apps.js';
import { UsageError } from '../../base/errors.js';
import { MASK } from '../../base/secrets/secrets.js';
import { folderOf } from '../../base/state-folder.js';
import { readArgsFile } from '../../config/args-file.js';
import type { CallOptions } from '../../grade/explore/call-plan.js';
import type { SuiteOptions } from '../../grade/explore/tests/test-run.js';
import { testsFilesIn, testsFilesOf } from '../../grade/suite/find.js';
import type { AppFlags, CallFlags, SuiteFlags, TargetFlags } from './flags.js';
import { type Project, settingsForTarget, splitPair } from './target.js';

export async function callOptions(project: Project, flags: CallFlags): Promise<CallOptions> {
  const [{ config }, own] = [project, settingsForTarget(project)];
  const fromFile = flags.argsFile ? await readArgsFile(flags.argsFile) : {};
  const fromFlags = Object.fromEntries((flags.arg ?? []).map((pair) => splitPair(pair, '--arg')));
  const masked = Object.entries(fromFlags).find(([, value]) => value.includes(MASK));
  if (masked)
    throw new UsageError(
      `--arg ${masked[0]} holds ${MASK}, where a report left a secret out.`,
      'Put the real value in its place.',
    );
  return {
    args: { ...own.args, ...fromFile, ...fromFlags },
    typed: { args: fromFlags, argsFile: flags.argsFile },
    allowWrites: flags.allowWrites ?? own.allowWrites,
    allow: [...(own.allow ?? []), ...(flags.allow ?? [])],
    skip: [...(own.skip ?? []), ...(flags.skip ?? [])],
    // A tool that is too dear or too slow to call is so on any instance of the server.
    skipIfListed: config.skip,
    probes: flags.probes ? (own.probes ?? true) : false,
    reads: flags.reads,
    tools: own.tools,
    concurrency: flags.concurrency,
    maxTime: flags.maxTime,
    seed: flags.seed ?? config.seed,
  };
}

export async function appOptions(
  { config, target }: Project,
  flags: AppFlags & TargetFlags,
  warn: (line: string) => void,
): Promise<AppOptions> {
  const { app, install, model = [] } = flags;
  const { searchJobsIn } = await import('../../eval/search-jobs.js');
  const jobs = await searchJobsIn(folderOf(flags.config), config, target.overrides?.overrides ?? null, warn);
  return { apps: app, install, models: Object.fromEntries(model.map((pair) => splitPair(pair, '--model'))), jobs };
}

/** The tests files that are named, or else those that are found. Only the config's own target owns those. */
export async function suiteOptions(
  { config, mismatch, target }: Project,
  flags: SuiteFlags & TargetFlags,
): Promise<SuiteOptions> {
  const options = { testNames: flags.testName, updateSnapshots: flags.updateSnapshots };
  if (flags.tests !== undefined) return { ...options, tests: flags.tests || [] };
  if (target.kind === 'file' || flags.sample) return options;
  const folder = folderOf(flags.config);
  const paths =
    config.target === undefined && !config.tests ? testsFilesIn(folder) : await testsFilesOf(folder, config.tests);
  const isTrusted = config.target !== undefined && mismatch === null;
  return { ...options, foundTests: paths.map((path) => ({ path, isTrusted })) };
}
