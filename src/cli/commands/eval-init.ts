import { existsSync } from 'node:fs';
import { dirname } from 'node:path';
import { UsageError } from '../../base/errors.js';
import { listOf, plural, visible } from '../../base/text.js';
import { writeAtomically } from '../../base/write.js';
import { suggestJobs } from '../../eval/suggest-jobs.js';
import { callOptions } from '../options/call-options.js';
import type { CallFlags, Operands, TargetFlags } from '../options/flags.js';
import { besideConfig, namesTarget, resolveProject } from '../options/target.js';
import { EXIT, type ExitCode } from '../output/exit-codes.js';
import { withProgress } from '../output/progress.js';

export async function run(operands: Operands, flags: TargetFlags & CallFlags & { out?: string }): Promise<ExitCode> {
  const path = flags.out ?? besideConfig(flags.config, 'mcp-assay.jobs.yaml');
  if (existsSync(path))
    throw new UsageError(`${path} exists.`, 'Edit it, or name another file with --out NAME.jobs.yaml.');
  const project = await resolveProject(operands, flags);
  const options = {
    ...(await callOptions(project, flags)),
    timeout: project.timeout,
    folder: dirname(path),
    omitTarget: namesTarget(operands, flags) === 0,
  };
  const { text, count, hasAnswers, unanswered } = await withProgress((onProgress) =>
    suggestJobs(project.target, { ...options, onProgress }),
  );
  writeAtomically(path, text);
  const gap = hasAnswers
    ? unanswered.length > 0 &&
      `There is no job for ${visible(listOf(unanswered, 6))}, since no reply held a value that a job could check.`
    : 'No reply held a value that a job could check, so these check only the first call. Start again once the server has data.';
  process.stdout.write(
    `Wrote ${plural(count, 'job')} to ${visible(path)}. Reword them as your users would ask.\n` +
      `${gap ? `${gap}\n` : ''}To try them with no key: mcp-assay eval --harness fake\n`,
  );
  return EXIT.done;
}
