import { folderOf } from '../../base/state-folder.js';
import { visible } from '../../base/text.js';
import { publish, rollBack } from '../../overrides/publish.js';
import { formatDiff } from '../../pin/format.js';
import { checkPublish } from '../../project/publish-check.js';
import type { Operands, TargetFlags } from '../options/flags.js';
import { overridesPath } from '../options/target.js';
import { openAsker } from '../output/ask.js';
import { EXIT, type ExitCode } from '../output/exit-codes.js';
import { formatFor, printJson, say } from '../output/output.js';
import { workbenchFor } from './workbench.js';

interface PublishFlags extends TargetFlags {
  yes?: boolean;
  rollback?: boolean;
}

async function confirmed(doubt: string): Promise<boolean> {
  const { ask, close } = openAsker();
  const answer = await ask(
    `${visible(doubt)} Try it with mcp-assay eval --draft.\nPublish all the same? (y/N)`,
  ).finally(close);
  return /^y(es)?$/i.test(answer ?? '');
}

export async function run(operands: Operands, flags: PublishFlags): Promise<ExitCode> {
  const tell = (text: string, document: object): void =>
    flags.json ? printJson({ format: 1, ...document }) : void process.stdout.write(`${text}\n`);
  if (flags.rollback) {
    const version = await rollBack(overridesPath(flags));
    tell(
      `Agents now get ${version === null ? 'the server as it is' : `version ${version}`}, once serve starts again. The overrides file keeps the edits.`,
      { version },
    );
    return EXIT.done;
  }
  const workbench = await workbenchFor(operands, flags);
  const { diff, doubt } = checkPublish(workbench, folderOf(flags.config));
  const stream = flags.json ? process.stderr : process.stdout;
  stream.write(`${formatDiff(diff, formatFor(stream))}\n`);
  if (doubt && !flags.yes && !(await confirmed(doubt))) {
    tell('Nothing was published. --yes publishes without asking.', { version: null, diff, doubt });
    return EXIT.gateFailed;
  }
  if (doubt && flags.yes) say(doubt);
  const version = await publish(workbench);
  tell(`Published version ${version}. To give it to an app, see mcp-assay serve TARGET --print-config.`, {
    version,
    diff,
    doubt,
  });
  return EXIT.done;
}
