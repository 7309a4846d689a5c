import { relative, resolve } from 'node:path';
import { AssayError, UsageError } from '../../base/errors.js';
import { unique } from '../../base/lists.js';
import { listOf } from '../../base/text.js';
import { formatChanges } from '../../grade/formats/changes.js';
import type { Report } from '../../grade/score/types.js';
import { sourceFolderOf } from '../../grade/source/files.js';
import type { Target } from '../../mcp/target/target.js';
import { SourceWatch } from '../../project/source-watch.js';
import type { SuiteFlags, TargetFlags } from '../options/flags.js';
import { pathsIn } from '../options/outputs.js';
import { besideConfig } from '../options/target.js';
import { EXIT, type ExitCode } from '../output/exit-codes.js';
import { formatFor, printProblem, say } from '../output/output.js';

const CLEAR_SCREEN = '\u001b[2J\u001b[H';

/** Runs until Ctrl-C. A server that does not start is one more thing to fix, and the watch goes on. */
export async function watch(
  target: Target,
  flags: SuiteFlags & TargetFlags,
  runOnce: (onReport: (report: Report) => void) => Promise<ExitCode>,
): Promise<ExitCode> {
  if (target.kind === 'file')
    throw new UsageError('A saved file has no source to watch.', 'Give the command of the server.');
  const program =
    target.kind === 'stdio'
      ? [resolve(target.cwd ?? '.', target.command), ...pathsIn(target).filter((path) => /\.([cm]?js|jar)$/.test(path))]
      : [];
  const folders = unique([resolve(besideConfig(flags.config, '.')), sourceFolderOf(target) ?? resolve('.')]);
  const files = new SourceWatch(folders, [...program, ...(flags.tests || []).map((path) => resolve(path))]);
  let last: Report | undefined;
  const onReport = (report: Report): void => {
    if (last && !report.stopped) process.stdout.write(formatChanges(last, report, formatFor(process.stdout)));
    if (!report.stopped) last = report;
  };
  for (;;) {
    const code = await runOnce(onReport).catch((error) =>
      error instanceof AssayError ? printProblem(error) : Promise.reject(error),
    );
    if (code === EXIT.interrupted) return code;
    say('\nWatching for changes. Ctrl-C ends it.');
    const changed = await files.next();
    if (process.stdout.isTTY) process.stdout.write(CLEAR_SCREEN);
    say(`Changed: ${listOf(changed.map((path) => relative('.', path)))}\n`);
  }
}
