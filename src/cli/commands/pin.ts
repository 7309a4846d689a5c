import { pin } from '../../api/pin.js';
import { listOf, plural, visible } from '../../base/text.js';
import { LOCK_FILE, saveLock } from '../../pin/lock.js';
import { EXIT, type ExitCode } from '../exit-codes.js';
import type { Operands, TargetFlags } from '../flags.js';
import { printJson } from '../output.js';
import { withProgress } from '../progress.js';
import { besideConfig, resolveProject } from '../project.js';

export async function run(operands: Operands, flags: TargetFlags & { lock?: string }): Promise<ExitCode> {
  const { target, timeout } = await resolveProject(operands, flags);
  const lock = await withProgress((onProgress) => pin(target, { timeout, onProgress }));
  const path = flags.lock ?? besideConfig(flags.config, LOCK_FILE);
  saveLock(path, lock);
  const all = lock.tools.flatMap(({ capabilities }) => Object.keys(capabilities));
  const counts = [...new Set(all)]
    .sort()
    .map((capability) => `${all.filter((one) => one === capability).length} ${capability}`);
  if (flags.json) printJson(lock);
  else
    process.stdout.write(
      `Pinned ${plural(lock.tools.length, 'tool')} in ${visible(path)}: ${listOf(counts, 5)}.\nCommit it, and run diff before a release.\n`,
    );
  return EXIT.done;
}
