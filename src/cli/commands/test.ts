import { testWithApps } from '../../apps/assess.js';
import type { CallOptions } from '../../grade/explore/call-plan.js';
import { appOptions, callOptions } from '../options/call-options.js';
import type { AppFlags, CallFlags, Operands, ReportFlags } from '../options/flags.js';
import { type Project, resolveProject } from '../options/target.js';
import { EXIT, type ExitCode } from '../output/exit-codes.js';
import { whileInterruptible } from '../output/interrupt.js';
import { withProgress } from '../output/progress.js';
import { runAssessment } from './assessment.js';

interface TestFlags extends ReportFlags, CallFlags, AppFlags {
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

export async function run(operands: Operands, flags: TestFlags): Promise<ExitCode> {
  const project = await resolveProject(operands, flags);
  const calls = await callOptions(project, flags);
  if (flags.dryRun) return dryRun(project, calls, flags);
  const apps = (flags.apps ?? flags.app ?? flags.install ?? flags.model) && appOptions(flags);
  const minProved = flags.minProved ?? project.config.minProved;
  return runAssessment(project, { ...flags, minProved }, (options) =>
    whileInterruptible(({ signal, arm }) => {
      const onProgress: typeof options.onProgress = (progress) => {
        arm(progress.stage === 'calling' || progress.stage === 'waiting');
        options.onProgress?.(progress);
      };
      return testWithApps(project.target, { ...options, ...calls, apps, signal, onProgress });
    }),
  );
}
