import { testWithApps } from '../../apps/assess.js';
import { UsageError } from '../../base/errors.js';
import type { LintOptions } from '../../grade/assess.js';
import type { CallOptions } from '../../grade/explore/call-plan.js';
import type { Report } from '../../grade/score/types.js';
import { appOptions, callOptions, suiteOptions } from '../options/call-options.js';
import type { AppFlags, CallFlags, Operands, ReportFlags, SuiteFlags } from '../options/flags.js';
import { type Project, resolveProject } from '../options/target.js';
import { EXIT, type ExitCode } from '../output/exit-codes.js';
import { whileInterruptible } from '../output/interrupt.js';
import { say } from '../output/output.js';
import { withProgress } from '../output/progress.js';
import { runAssessment } from './assessment.js';

interface TestFlags extends ReportFlags, CallFlags, SuiteFlags, AppFlags {
  watch?: boolean;
  dryRun?: boolean;
  apps?: boolean;
}

async function dryRun({ target, timeout }: Project, calls: CallOptions, flags: TestFlags): Promise<ExitCode> {
  const [{ plan }, { formatPlan }, { formatFor, printJson }] = await Promise.all([
    import('../../grade/explore/plan.js'),
    import('../../grade/formats/plan.js'),
    import('../output/output.js'),
  ]);
  const planned = await withProgress((onProgress) => plan(target, { ...calls, timeout, onProgress }));
  if (flags.json) printJson(planned);
  else process.stdout.write(formatPlan(planned, formatFor(process.stdout, flags.verbose)));
  return EXIT.done;
}

async function runOnce(project: Project, flags: TestFlags, onReport?: (report: Report) => void): Promise<ExitCode> {
  const calls = { ...(await callOptions(project, flags)), ...(await suiteOptions(project, flags)) };
  const hasTests = Boolean(calls.tests?.length || calls.foundTests?.length);
  if (hasTests && project.target.kind === 'file')
    throw new UsageError('Tests cannot be run on a saved file.', 'Give the command or URL of the server.');
  if (flags.dryRun) return dryRun(project, calls, flags);
  const apps = (flags.apps ?? flags.app ?? flags.install ?? flags.model) && (await appOptions(project, flags, say));
  const minProved = flags.minProved ?? project.config.minProved;
  const assess = (options: LintOptions): Promise<Report> =>
    whileInterruptible(({ signal, arm }) => {
      // A teardown must run whenever Ctrl-C comes.
      arm(hasTests);
      const onProgress: typeof options.onProgress = (progress) => {
        arm(progress.stage === 'calling' || progress.stage === 'waiting' || (hasTests && !('app' in progress)));
        options.onProgress?.(progress);
      };
      return testWithApps(project.target, { ...options, ...calls, apps, signal, onProgress });
    });
  return runAssessment(project, { ...flags, minProved }, assess, { onReport });
}

export async function run(operands: Operands, flags: TestFlags): Promise<ExitCode> {
  const project = await resolveProject(operands, flags);
  if (!flags.watch) return runOnce(project, flags);
  const { watch } = await import('./watch.js');
  // The config is read anew each time, since it may be what changed.
  return watch(project.target, flags, async (onReport) =>
    runOnce(await resolveProject(operands, flags), flags, onReport),
  );
}
