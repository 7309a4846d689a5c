import { visible } from '../../base/text.js';
import { IGNORE_FILE, restore } from '../../project/ignores.js';
import type { Operands } from '../options/flags.js';
import { besideConfig } from '../options/target.js';
import { EXIT, type ExitCode } from '../output/exit-codes.js';

export async function run({ words: [key = ''] }: Operands, flags: { config?: string }): Promise<ExitCode> {
  await restore(key, besideConfig(flags.config, IGNORE_FILE));
  process.stdout.write(`Restored ${visible(key)}.\n`);
  return EXIT.done;
}
