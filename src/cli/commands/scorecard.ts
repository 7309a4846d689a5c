import { formatScorecard } from '../../project/format.js';
import { scorecard } from '../../project/scorecard.js';
import type { Operands } from '../options/flags.js';
import { EXIT, type ExitCode } from '../output/exit-codes.js';
import { printResult } from '../output/output.js';

export async function run(
  _: Operands,
  flags: { config?: string; run?: string; json?: boolean; verbose?: boolean },
): Promise<ExitCode> {
  printResult(await scorecard(flags), formatScorecard, flags);
  return EXIT.done;
}
