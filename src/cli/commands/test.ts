import { test } from '../../api/assess.js';
import { readArgsFile } from '../../config/args-file.js';
import type { CallOptions } from '../../gather/calls.js';
import { runAssessment } from '../assessment.js';
import { EXIT, type ExitCode } from '../exit-codes.js';
import type { Operands, ReportFlags } from '../flags.js';
import { withProgress } from '../progress.js';
import { type Project, resolveProject, splitPair } from '../project.js';

interface TestFlags extends ReportFlags {
  arg?: string[];
  argsFile?: string;
  allowWrites?: boolean;
  allow?: string[];
  skip?: string[];
  dryRun?: boolean;
  probes?: boolean;
  seed?: number;
}

async function callOptions({ config, configApplies }: Project, flags: TestFlags): Promise<CallOptions> {
  const own = configApplies ? config : {};
  const fromFile = flags.argsFile ? await readArgsFile(flags.argsFile) : {};
  const fromFlags = Object.fromEntries((flags.arg ?? []).map((pair) => splitPair(pair, '--arg')));
  return {
    args: { ...own.args, ...fromFile, ...fromFlags },
    allowWrites: flags.allowWrites ?? own.allowWrites,
    allow: [...(own.allow ?? []), ...(flags.allow ?? [])],
    skip: [...(own.skip ?? []), ...(flags.skip ?? [])],
    // A tool that is too dear or too slow to call is so on any instance of the server.
    skipIfListed: config.skip,
    probes: flags.probes ? (own.probes ?? true) : false,
    seed: flags.seed ?? config.seed,
  };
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
  return runAssessment(project, flags, (options) => test(project.target, { ...options, ...calls }));
}
