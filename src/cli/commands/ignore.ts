import { IGNORE_FILE, ignore } from '../../config/ignores.js';
import { EXIT, type ExitCode } from '../exit-codes.js';
import type { Operands } from '../flags.js';
import { besideConfig } from '../project.js';

export async function run(
  { words: [key = ''] }: Operands,
  flags: { reason: string; config?: string },
): Promise<ExitCode> {
  const path = besideConfig(flags.config, IGNORE_FILE);
  await ignore(key, flags.reason, path);
  process.stdout.write(`Ignored ${key}. Commit ${path} to share that.\n`);
  return EXIT.done;
}
