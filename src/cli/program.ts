import { Command, Option } from 'commander';
import { VERSION } from '../base/package.js';
import { BUGS } from '../sample/bugs.js';
import { definerFor, TARGET, withTarget } from './define.js';
import { defineEvalCommands } from './eval-commands.js';
import {
  addAppFlags,
  addReportFlags,
  addTargetFlags,
  addValueFlags,
  addVersionFlags,
  bugOption,
  collect,
  numberFlag,
} from './options/flags.js';
import { defineOverrideCommands } from './override-commands.js';

const EXAMPLES = `
Examples:
  mcp-assay init
  mcp-assay test --sample
  mcp-assay test "node server.js"
  mcp-assay test --env API_KEY -- npx -y some-server --its-flag
  mcp-assay apps "node server.js" --install
  mcp-assay lint http://localhost:3000/mcp --fail-under 7`;

export function createProgram(serverCommand: string[] = []): Command {
  const program = new Command('mcp-assay')
    .description('Tells whether an MCP server works for agents, what it costs them, and what to fix first.')
    .version(VERSION)
    .addHelpText('after', EXAMPLES)
    .showHelpAfterError('Add --help to see the commands and flags.')
    .exitOverride();

  const define = definerFor(program, serverCommand);

  const init = withTarget(
    define('init', 'find the server in this folder, and write its config and its first tests'),
    'a quoted command or a URL, if it is not found by itself',
  )
    .option('--workflow', 'also write a GitHub workflow that tests each pull request')
    .option('--skill [folder]', 'also write a skill for coding agents (default: .claude/skills)')
    .option('--from <recording>', 'only turn a recording of serve --record into a tests file')
    .option('--out <file>', 'the tests file to write');
  addTargetFlags(init);

  const test = withTarget(define('test', 'lint a server, call its tools and grade it'));
  addValueFlags(test)
    .option('--probes', 'check that tools do what they report; with --allow-writes, their writes too')
    .option('--allow-writes', 'also call tools that change data, on records that this run makes')
    .option('--allow <tool>', 'call this tool, whatever it does (repeatable)', collect)
    .option('--reads <tool>', 'say that this tool only reads, so that it is called as a read (repeatable)', collect)
    .option(
      '--concurrency <number>',
      'how many reads may be in flight at once (default: 4)',
      numberFlag((count) => Number.isInteger(count) && count >= 1 && count <= 64, 'Give a whole number from 1 to 64.'),
    )
    .option(
      '--max-time <seconds>',
      'stop calling after this long, and report what is known',
      numberFlag((seconds) => seconds > 0 && seconds <= 86_400, 'Give a number of seconds, up to a day.'),
    )
    .option(
      '--min-proved <share>',
      'exit 1 if less than this share (0.9) of the tools that are not held is proved',
      numberFlag((share) => share >= 0 && share <= 1, 'Give a share from 0 to 1, such as 0.9.'),
    )
    .option('--dry-run', 'list what would be called, why and with what, and call nothing')
    .optionsGroup('Tests:')
    .option(
      '--tests <file>',
      "run this tests file as it is written, in place of the project's own (repeatable)",
      collect,
    )
    .option('--no-tests', 'run no tests file')
    .option('--test-name <text>', 'run only the tests with this in their name (repeatable)', collect)
    .option('-u, --update-snapshots', 'write the snapshots anew')
    .addOption(new Option('--watch', 'run again whenever a source file changes').conflicts(['json', 'dryRun']));
  addAppFlags(test).option('--apps', 'also find out what agent apps give their model, as the apps command does');
  addTargetFlags(addReportFlags(test));

  const apps = withTarget(define('apps', 'show what each agent app gives its model; needs no key'));
  addTargetFlags(
    addReportFlags(addValueFlags(addAppFlags(apps)), '--show <tool>', 'print what each model got of this tool'),
  );

  defineEvalCommands(program, define);
  defineOverrideCommands(define);

  const lint = define('lint', "grade a server's definitions, and call no tool");
  addTargetFlags(addReportFlags(withTarget(lint)));

  const call = define('call', 'make one call, whatever the tool does, and show the reply')
    .argument('[target]', 'a quoted command or a URL; or put the command after --')
    .argument('[tool]', 'the tool to call')
    .allowExcessArguments()
    .optionsGroup('Call:')
    .option('--args <json>', 'the arguments, sent as they are')
    .option('--arg <name=value>', "one argument, typed by the tool's schema (repeatable)", collect)
    .option('--tool <name>', 'the tool, for a name that looks like a flag')
    .option('--json', 'print the raw reply as JSON');
  addTargetFlags(addVersionFlags(call));

  const lockFlag = ['--lock <file>', 'the lock file (default: mcp-assay.lock.json)'] as const;
  const pin = withTarget(define('pin', "write the server's tools and instructions to a lock file"))
    .option(...lockFlag)
    .option('--json', 'also print the lock');
  addTargetFlags(pin);

  const diff = define('diff', 'say what changed since the lock, or between two targets')
    .argument('[old]', 'a lock, a saved listing, a quoted command or a URL; by default the lock')
    .argument('[new]', TARGET)
    .allowExcessArguments()
    .option(...lockFlag)
    .addOption(new Option('--fail-on <changes>', 'which changes exit 1').choices(['any', 'breaking']).default('any'))
    .option('--markdown <file>', 'write the changes as Markdown')
    .option('--junit <file>', 'write the changes as JUnit XML')
    .option('--json', 'print the changes as JSON');
  addTargetFlags(diff);

  const beside = 'keep the ignore file beside this config';
  define('ignore', 'dismiss a finding')
    .argument('<key>', "the finding's key, or RULE:* for every finding of a rule")
    .requiredOption('--reason <text>', 'why it does not apply')
    .option('--config <file>', beside);
  define('restore', 'bring back a dismissed finding')
    .argument('<key>', 'the key that was ignored')
    .option('--config <file>', beside);

  const bugs = Object.entries(BUGS).map(([name, effect]) => `  ${name.padEnd(20)}${effect}`);
  define('sample', 'run the sample notes server on stdio')
    .addOption(bugOption('switch on a fault (repeatable)'))
    .addHelpText('after', `\nFaults:\n${bugs.join('\n')}`);
  return program;
}
