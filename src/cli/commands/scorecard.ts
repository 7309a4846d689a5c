import { formatScorecard } from '../../project/format.js';
import { scorecard } from '../../project/scorecard.js';
import type { Operands } from '../options/flags.js';
import { EXIT, type ExitCode } from '../output/exit-codes.js';
import { formatFor, printJson } from '../output/output.js';

export async function run(
  _: Operands,
  flags: { config?: string; run?: string; json?: boolean; verbose?: boolean },
): Promise<ExitCode> {
  const card = await scorecard(flags);
  if (flags.json) printJson(card);
  else process.stdout.write(formatScorecard(card, formatFor(process.stdout, flags.verbose)));
  return EXIT.done;
}
