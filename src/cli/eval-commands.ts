import { type Command, InvalidArgumentError, Option } from 'commander';
import { MODES } from '../agents/specs/environment.js';
import { type GivenPrice, MODEL_APIS } from '../agents/specs/harnesses.js';
import { type Define, withTarget } from './define.js';
import { addTargetFlags, addValueFlags, addVersionFlags, collect, numberFlag } from './options/flags.js';

const whole = numberFlag(
  (value) => Number.isInteger(value) && value >= 1 && value <= 10_000,
  'Give a whole number from 1 to 10000.',
);
const positive = numberFlag((value) => value > 0 && Number.isFinite(value), 'Give a number above 0.');
const share = numberFlag((value) => value >= 0 && value <= 1, 'Give a share from 0 to 1, such as 0.9.');

function parseShard(text: string): { index: number; of: number } {
  const [index = 0, of = 0] = (/^(\d+)\/(\d{1,4})$/.exec(text) ?? []).slice(1).map(Number);
  if (index < 1 || index > of) throw new InvalidArgumentError('Write I/N, with I from 1 to N.');
  return { index, of };
}

function parsePrice(text: string, earlier: GivenPrice[] = []): GivenPrice[] {
  const [, name, input, output] = /^(?:(.+)=)?\s*\$?(\d*\.?\d+)\s*[,/]\s*\$?(\d*\.?\d+)\s*$/.exec(text) ?? [];
  if (!output)
    throw new InvalidArgumentError('Write IN,OUT in dollars for a million tokens, such as 3,15 or claude-code=5,25.');
  return [...earlier, { input: Number(input), output: Number(output), ...(name && { for: name }) }];
}

function addModelFlags(command: Command): Command {
  return command
    .optionsGroup('Model:')
    .option('--base-url <url>', 'where the model is served, such as http://localhost:11434/v1')
    .addOption(new Option('--api <api>', 'the API that it speaks (default: chat, with --base-url)').choices(MODEL_APIS))
    .option('--api-key-env <variable>', 'the variable that holds its key')
    .option('--model-header <header>', "a header for it, such as 'api-key: ${AZURE_KEY}' (repeatable)", collect)
    .option('--price <[harness=]in,out>', 'dollars for a million tokens, where none is known (repeatable)', parsePrice);
}

function addRunOutputFlags(command: Command): Command {
  return command
    .optionsGroup('Results:')
    .option('--fail-under <rate>', "exit 1 if any harness's pass rate is under this, such as 0.9", share)
    .option('--since <run>', 'compare with an earlier run: its folder, or latest')
    .option('--out <folder>', 'store the run here, and not under .mcp-assay/runs')
    .option('--junit <file>', 'write the results as JUnit XML')
    .option('--html <file>', "write the studio's views as one file")
    .option('-v, --verbose', 'show each call as it happens, and every eval')
    .option('--json', 'print the results as JSON');
}

/** The commands that run jobs, and those that read the runs. */
export function defineEvalCommands(program: Command, define: Define): void {
  const evaluate = define('eval', 'run jobs through real agents; needs a key or a local model')
    .alias('run')
    .argument('[filters...]', "files of evals, parts of an eval's name, or names of environments")
    .optionsGroup('Run:')
    .option(
      '--harness <name[@version][:model]>',
      'who does the jobs, such as claude-code, opencode:sonnet, direct:MODEL or fake (repeatable)',
      collect,
    )
    .option('--target <target>', 'the server, in place of the one that the files name')
    .option('--runs <number>', 'attempts of each eval in each cell (default: 5)', whole)
    .addOption(new Option('--mode <mode>', 'what reaches the server (default: read-only)').choices(MODES))
    .addOption(new Option('--sandbox <name>', 'where agents run').choices(['bubblewrap', 'container', 'local']))
    .option('--dry-run', 'print the plan, and start nothing')
    .option(
      '--concurrency <number>',
      'attempts at a time (default: 4, or 1 for a local model or jobs with steps)',
      whole,
    )
    .option('--attempt-timeout <seconds>', 'how long an attempt may take (default: 600)', positive)
    .option('--max-cost <dollars>', 'stop once this much is spent', positive)
    .option('--resume [run]', 'go on with the latest run, or with this one')
    .option('--shard <i/n>', 'run only this share of the plan', parseShard)
    .addOption(new Option('--output-logs <which>', "print the attempts' logs").choices(['none', 'failed', 'full']));
  addTargetFlags(addVersionFlags(addRunOutputFlags(addModelFlags(evaluate))));

  const init = withTarget(define('eval init', 'write a starter file of jobs; needs no model', evaluate)).option(
    '--out <file>',
    'the file to write (default: mcp-assay.jobs.yaml)',
  );
  addTargetFlags(addValueFlags(init));

  const beside = ['--config <file>', 'use the results beside this config'] as const;
  const runFlag = ['--run <run>', 'this run, and not the latest'] as const;
  define('review', 'read the failures and a few passes, and overturn verdicts')
    .argument('[attempt]', 'show this attempt alone')
    .option(...runFlag)
    .option('--list', 'list the attempts')
    .addOption(new Option('--verdict <verdict>', 'your verdict on the attempt').choices(['pass', 'fail']))
    .option('--reason <text>', 'why')
    .option('-v, --verbose', 'show results in full')
    .option(...beside);

  define('scorecard', 'join the latest test, apps and eval results into the 15 metrics')
    .option(...runFlag)
    .option(...beside)
    .option('-v, --verbose', 'explain the failures of every cell')
    .option('--json', 'print the scorecard as JSON');

  addRunOutputFlags(
    define('merge', 'join the shards of a run, and apply its gates').argument(
      '<folders...>',
      'runs, or folders that hold them',
    ),
  );

  define('doctor', 'say which sandboxes, apps and keys are at hand')
    .option('--config <file>', 'read the .env.local beside this config')
    .option('--json', 'print the checks as JSON');

  const image = program.command('image').description("manage the container sandbox's image");
  define('image build', 'build the image with the five apps', image)
    .option('--engine <command>', 'docker or podman (default: whichever is on PATH)')
    .option('--tag <name>', "the image's name")
    .option('--print', 'print the Dockerfile, and build nothing');
}
