import { InvalidArgumentError } from 'commander';
import { type Define, TARGET, withTarget } from './define.js';
import { addTargetFlags, addVersionFlags, collect, OVERRIDES_FLAG, portFlag } from './options/flags.js';

function onlyOnce(name: string, earlier: string | undefined): string {
  if (earlier !== undefined) throw new InvalidArgumentError('Edit one tool at a time, or several with --apply FILE.');
  return name;
}

/** The commands that fix definitions without touching the server, and the studio. */
export function defineOverrideCommands(define: Define): void {
  const fix = withTarget(define('fix', "suggest fixes to a server's definitions, and stage them as overrides"))
    .optionsGroup('Fixes:')
    .option('--accept <key>', "stage this finding's fix (repeatable)", collect)
    .option('--accept-all', 'stage every mechanical fix')
    .option('--text <words>', 'the words that an accepted fix needs (repeatable)', collect)
    .option('--model <name>', 'have this model draft them, such as haiku; spends money')
    .optionsGroup('Your own edits:')
    .option('--apply <file>', 'stage the edits and chained tools in this YAML or JSON file')
    .option('--tool <name>', 'the one tool that the next flags edit', onlyOnce)
    .option('--rename <name>', 'give it another name')
    .option('--rename-input <old=new>', 'give an input another name (repeatable)', collect)
    .option('--describe <text>', 'replace its description')
    .option('--approval <note>', 'have agents ask their user before they call it')
    .option('--hide', 'stop listing it')
    .option('--keep', 'keep its override although it changed; alone, keep all for a renamed server')
    .option('--reset', 'remove its override')
    .option('--instructions <text>', "replace the server's instructions")
    .option('--discard', 'throw the draft away, and go back to what is published')
    .optionsGroup('Output:')
    .option('--export [file]', "write the edits as a list to make in the server's source")
    .option(...OVERRIDES_FLAG)
    .option('-v, --verbose', 'show every suggestion')
    .option('--json', 'print the suggestions as JSON');
  addTargetFlags(fix);

  const publish = withTarget(
    define('publish', 'make the draft what serve gives agents'),
    `${TARGET}; by default the listing that was last seen`,
  )
    .option('-y, --yes', "do not ask, even if the draft's jobs fail or were not run")
    .option('--rollback', 'serve the version before the last again')
    .option(...OVERRIDES_FLAG)
    .option('--json', 'print the outcome as JSON');
  addTargetFlags(publish);

  const serve = withTarget(define('serve', 'pass a server on to an app, with the published overrides'))
    .option('--print-config', "print the lines for each app's config, and serve nothing")
    .option('--port <port>', 'serve HTTP on this loopback port, or on any with 0, in place of stdio', portFlag(0))
    .option('--record <file>', 'add each message to this file of JSON lines, with secrets masked')
    .option('--read-only', 'refuse every tool that is not known to only read')
    .option('--allow <tool>', 'let this tool through all the same (repeatable)', collect)
    .option('--original', 'apply no overrides')
    .option('--cwd <folder>', 'work in this folder');
  addTargetFlags(addVersionFlags(serve));

  define('studio', "see the project's results in a browser, and edit and publish there")
    .option('--port <port>', 'the loopback port (default: any that is free)', portFlag(0))
    .option('--no-open', 'print the address, and open no browser')
    .option('--html <file>', 'write the same views, read-only, as one file')
    .option('--config <file>', 'use the project beside this config');
}
