import type { Bug } from '../../sample/bugs.js';
import { serveSample } from '../../sample/server.js';
import type { Operands } from '../options/flags.js';
import { EXIT, type ExitCode } from '../output/exit-codes.js';

export async function run(_operands: Operands, flags: { bug?: Bug[] }): Promise<ExitCode> {
  if (process.stdin.isTTY)
    process.stderr.write(
      'The sample is waiting for an MCP client on stdin. To grade it, run: mcp-assay test --sample\n',
    );
  serveSample(new Set(flags.bug));
  return EXIT.done;
}
