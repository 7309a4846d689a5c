import { buildImage, dockerfile } from '../../agents/doctor.js';
import { visible } from '../../base/text.js';
import type { Operands } from '../options/flags.js';
import { EXIT, type ExitCode } from '../output/exit-codes.js';

export async function run(_: Operands, flags: { engine?: string; tag?: string; print?: boolean }): Promise<ExitCode> {
  process.stdout.write(flags.print ? dockerfile() : `Built ${visible(await buildImage(flags))}.\n`);
  return EXIT.done;
}
