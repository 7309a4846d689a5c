import { doctor } from '../../agents/doctor.js';
import { groupBy } from '../../base/lists.js';
import { bold, Page } from '../../base/output/page.js';
import { folderOf } from '../../base/state-folder.js';
import type { Operands } from '../options/flags.js';
import { EXIT, type ExitCode } from '../output/exit-codes.js';
import { formatFor, printJson } from '../output/output.js';

const TITLES = { sandbox: 'Sandboxes', app: 'Apps', key: 'Keys' };

export async function run(_: Operands, flags: { config?: string; json?: boolean }): Promise<ExitCode> {
  const diagnosis = await doctor(folderOf(flags.config));
  const page = new Page(formatFor(process.stdout));
  for (const [kind, checks] of groupBy(diagnosis.checks, (check) => check.kind)) {
    page.gap();
    page.line(bold(TITLES[kind]));
    for (const { name, ok, detail, cure } of checks)
      page.wrap(
        { text: `  ${ok ? 'yes' : 'no '}  ${name.padEnd(19)}`, style: ok ? 'green' : 'yellow' },
        `${detail} ${cure ?? ''}`,
      );
  }
  if (flags.json) printJson(diagnosis);
  else process.stdout.write(page.toString());
  return EXIT.done;
}
