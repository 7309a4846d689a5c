import { type MergeOptions, mergeRuns } from '../../eval/runs.js';
import type { Operands } from '../options/flags.js';
import type { ExitCode } from '../output/exit-codes.js';
import { writeHtml } from '../output/html.js';
import { type RunOutputFlags, reportRun } from '../output/run-output.js';

export async function run({ words }: Operands, flags: MergeOptions & RunOutputFlags): Promise<ExitCode> {
  const exitCode = reportRun(mergeRuns(words, flags), flags, true);
  await writeHtml(flags);
  return exitCode;
}
