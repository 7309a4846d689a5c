import { IGNORE_FILE, ignore } from '../../project/ignores.js';
import { judgingOf } from '../../project/judging.js';
import type { Operands } from '../options/flags.js';
import { besideConfig } from '../options/target.js';
import { EXIT, type ExitCode } from '../output/exit-codes.js';

export async function run(
  { words: [key = ''] }: Operands,
  flags: { reason: string; config?: string },
): Promise<ExitCode> {
  const path = besideConfig(flags.config, IGNORE_FILE);
  await ignore(key, flags.reason, path, key.includes('/') ? (await judgingOf(flags.config)).customRules : []);
  process.stdout.write(`Ignored ${key}. Commit ${path} to share that.\n`);
  return EXIT.done;
}
