import { CommanderError } from 'commander';
import { AssayError, messageOf, UsageError } from '../base/errors.js';
import { EXIT, type ExitCode } from './output/exit-codes.js';
import { handleSignals } from './output/interrupt.js';
import { exitOnceWritten, guardStreams, hasFailedWrite } from './output/streams.js';
import { createProgram } from './program.js';

async function explain(error: unknown): Promise<ExitCode> {
  if (error instanceof CommanderError) return error.exitCode === 0 ? EXIT.done : EXIT.usage;
  const { printProblem } = await import('./output/output.js');
  if (error instanceof AssayError) {
    printProblem(error);
    return error instanceof UsageError ? EXIT.usage : EXIT.notAssessed;
  }
  printProblem({
    message: `mcp-assay itself failed: ${messageOf(error)}`,
    cure: 'Please report it. MCP_ASSAY_DEBUG=1 shows where.',
    stderr: [],
  });
  if (process.env.MCP_ASSAY_DEBUG && error instanceof Error) process.stderr.write(`${error.stack}\n`);
  return EXIT.notAssessed;
}

handleSignals();
guardStreams();

/** These leave nothing running, and Node would collect their garbage before it ended by itself. */
const GRADERS = ['test', 'lint'];

const words = process.argv.slice(2);
// The studio would run on with its address untold.
if (words[0] === 'studio') process.stdout.on('error', () => hasFailedWrite() && process.exit());
const end = words.includes('--') ? words.indexOf('--') : words.length;
createProgram(words.slice(end + 1))
  .parseAsync(end === 0 ? ['--help'] : words.slice(0, end), { from: 'user' })
  .then(() => GRADERS.includes(words[0] ?? '') && exitOnceWritten())
  .catch(async (error) => {
    process.exitCode = await explain(error);
  });
