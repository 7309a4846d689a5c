import { visible } from '../../base/text.js';
import { writeAtomically } from '../../base/write.js';
import { openInBrowser } from '../../mcp/client/open-browser.js';
import { startStudio } from '../../studio/server.js';
import { studioHtml } from '../../studio/snapshot.js';
import type { Operands } from '../options/flags.js';
import { EXIT, type ExitCode } from '../output/exit-codes.js';

export async function run(
  _: Operands,
  flags: { port?: number; open: boolean; html?: string; config?: string },
): Promise<ExitCode> {
  if (flags.html) {
    writeAtomically(flags.html, await studioHtml(flags));
    process.stdout.write(
      `Wrote ${visible(flags.html)}. It holds what the server and the agents said, so share it with care.\n`,
    );
    return EXIT.done;
  }
  const { url } = await startStudio(flags);
  process.stdout.write(`The studio is at ${url}\nCtrl-C stops it.\n`);
  if (flags.open && process.stdout.isTTY) openInBrowser(url);
  return EXIT.done;
}
