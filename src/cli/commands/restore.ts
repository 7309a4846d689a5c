import { visible } from '../../base/text.js';
import { restore } from '../../config/ignores.js';
import { EXIT, type ExitCode } from '../exit-codes.js';
import type { Operands } from '../flags.js';
import { ignoreFileFor } from '../project.js';

export async function run({ words: [key = ''] }: Operands, flags: { config?: string }): Promise<ExitCode> {
  await restore(key, ignoreFileFor(flags.config));
  process.stdout.write(`Restored ${visible(key)}.\n`);
  return EXIT.done;
}
