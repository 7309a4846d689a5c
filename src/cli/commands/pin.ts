import { listOf, plural, visible } from '../../base/text.js';
import { LOCK_FILE, saveLock } from '../../pin/lock.js';
import { pin } from '../../pin/pin.js';
import type { Operands, TargetFlags } from '../options/flags.js';
import { besideConfig, resolveProject } from '../options/target.js';
import { EXIT, type ExitCode } from '../output/exit-codes.js';
import { printJson } from '../output/output.js';
import { withProgress } from '../output/progress.js';

export async function run(operands: Operands, flags: TargetFlags & { lock?: string }): Promise<ExitCode> {
  const { target, timeout } = await resolveProject(operands, flags);
  const lock = await withProgress((onProgress) => pin(target, { timeout, onProgress }));
  const path = flags.lock ?? besideConfig(flags.config, LOCK_FILE);
  saveLock(path, lock);
  const all = lock.tools.flatMap(({ capabilities }) => Object.keys(capabilities));
  const counts = [...new Set(all)]
    .sort()
    .map((capability) => `${all.filter((one) => one === capability).length} ${capability}`);
  const others = Object.entries({
    resource: lock.resources,
    template: lock.resourceTemplates,
    prompt: lock.prompts,
  }).flatMap(([noun, entries]) => (entries?.length ? plural(entries.length, noun) : []));
  const also = others.length > 0 ? ` Also ${listOf(others)}.` : '';
  if (flags.json) printJson(lock);
  else
    process.stdout.write(
      `Pinned ${plural(lock.tools.length, 'tool')} in ${visible(path)}: ${listOf(counts, 5) || 'none'}.${also}\n` +
        `Commit it, and run diff before a release.\n`,
    );
  return EXIT.done;
}
