import { visible } from '../../base/text.js';
import { IGNORE_FILE, restore } from '../../config/ignores.js';
import { EXIT, type ExitCode } from '../exit-codes.js';
import type { Operands } from '../flags.js';
import { besideConfig } from '../project.js';

export async function run({ words: [key = ''] }: Operands, flags: { config?: string }): Promise<ExitCode> {
  await restore(key, besideConfig(flags.config, IGNORE_FILE));
  process.stdout.write(`Restored ${visible(key)}.\n`);
  return EXIT.done;
}
