import { test } from '../../api/assess.js';
import type { CallOptions } from '../../gather/call-plan.js';
import { runAssessment } from '../assessment.js';
import { appOptions, callOptions } from '../call-options.js';
import { EXIT, type ExitCode } from '../exit-codes.js';
import type { AppFlags, CallFlags, Operands, ReportFlags } from '../flags.js';
import { withProgress } from '../progress.js';
import { type Project, resolveProject } from '../project.js';

interface TestFlags extends ReportFlags, CallFlags, AppFlags {
  dryRun?: boolean;
  apps?: boolean;
}

async function dryRun({ target, timeout }: Project, calls: CallOptions, flags: TestFlags): Promise<ExitCode> {
  const [{ plan }, { formatPlan }, { formatFor, printJson }] = await Promise.all([
    import('../../api/plan.js'),
    import('../../report/plan.js'),
    import('../output.js'),
  ]);
  const planned = await withProgress((onProgress) => plan(target, { ...calls, timeout, onProgress }));
  if (flags.json) printJson(planned);
  else process.stdout.write(formatPlan(planned, formatFor(process.stdout)));
  return EXIT.done;
}

export async function run(operands: Operands, flags: TestFlags): Promise<ExitCode> {
  const project = await resolveProject(operands, flags);
  const calls = await callOptions(project, flags);
  if (flags.dryRun) return dryRun(project, calls, flags);
  const apps = (flags.apps ?? flags.app ?? flags.install ?? flags.model) && appOptions(flags);
  const minProved = flags.minProved ?? project.config.minProved;
  return runAssessment(project, { ...flags, minProved }, (options) =>
    test(project.target, { ...options, ...calls, apps }),
  );
}
