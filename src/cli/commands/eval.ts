import { setFlagsFromString } from 'node:v8';
import { formatForecast } from '../../eval/formats/forecast.js';
import { planEvals, type RunOptions, runEvals } from '../../eval/run-evals.js';
import type { Operands, TargetFlags } from '../options/flags.js';
import { headersOf, namesTarget, resolveProject } from '../options/target.js';
import { EXIT, type ExitCode } from '../output/exit-codes.js';
import { writeHtml } from '../output/html.js';
import { whileInterruptible } from '../output/interrupt.js';
import { printResult } from '../output/output.js';
import { withStatus } from '../output/progress.js';
import { type RunOutputFlags, reportRun, watchRun } from '../output/run-output.js';

interface EvalFlags extends TargetFlags, RunOutputFlags, Omit<RunOptions, 'target'> {
  target?: string;
  dryRun?: boolean;
  modelHeader?: string[];
  price?: RunOptions['prices'];
}

export async function run({ words, command }: Operands, flags: EvalFlags): Promise<ExitCode> {
  // A long run keeps little alive, yet V8 would let its heap grow to several times that.
  for (const flag of ['--semi-space-growth-factor=1', '--heap-growing-percent=25']) setFlagsFromString(flag);
  const operands = { words: flags.target === undefined ? [] : [flags.target], command };
  const isNamed = namesTarget(operands, flags) > 0 || flags.env !== undefined || flags.header !== undefined;
  const target = isNamed
    ? (await resolveProject(operands, { ...flags, draft: false, published: false })).target
    : undefined;
  const harness = flags.harness?.flatMap((choice) => String(choice).split(','));
  const options: RunOptions = {
    ...flags,
    filters: words,
    target,
    harness,
    modelHeaders: flags.modelHeader && headersOf(flags.modelHeader, '--model-header'),
    prices: flags.price,
    version: flags.draft ? 'draft' : flags.published ? 'published' : undefined,
  };
  if (!flags.dryRun) {
    const summary = await withStatus((status) =>
      whileInterruptible(({ signal, arm }) =>
        runEvals({ ...options, signal, onEvent: watchRun(flags, status), onTeardownDue: () => arm(true) }).finally(
          () => signal.aborted && process.exit(EXIT.interrupted),
        ),
      ),
    );
    const exitCode = reportRun(summary, flags);
    await writeHtml(flags);
    return exitCode;
  }
  printResult(await planEvals(options), formatForecast, { json: flags.json });
  return EXIT.done;
}
