import { type Command, InvalidArgumentError, Option } from 'commander';
import { APP_NAMES } from '../../agents/specs/apps.js';
import { FILE_FORMATS, FORMAT_NAMES, type FormatName, flagOf } from '../../grade/formats/index.js';
import { PROFILES, type Profile } from '../../grade/rules/core/settings.js';
import { BUGS, type Bug } from '../../sample/bugs.js';

export interface TargetFlags {
  mcpConfig?: string;
  server?: string;
  sample?: boolean;
  bug?: Bug[];
  config?: string;
  env?: string[];
  start?: string;
  header?: string[];
  transport?: 'http' | 'sse';
  oauth?: boolean;
  oauthClientId?: string;
  oauthScope?: string;
  oauthIssuer?: string;
  oauthPort?: number;
  timeout?: number;
  draft?: boolean;
  published?: boolean;
  overrides?: string;
  json?: boolean;
}

export interface ReportFlags extends TargetFlags, Partial<Record<FormatName, string>> {
  tool?: string;
  failUnder?: string;
  minProved?: number;
  profile?: Profile[];
  save?: string;
  baseline?: string;
  html?: string;
  verbose?: boolean;
  brief?: boolean;
}

export interface CallFlags {
  arg?: string[];
  argsFile?: string;
  allowWrites?: boolean;
  allow?: string[];
  skip?: string[];
  probes?: boolean;
  reads?: string[];
  concurrency?: number;
  maxTime?: number;
  seed?: number;
}

export interface SuiteFlags {
  tests?: string[] | false;
  testName?: string[];
  updateSnapshots?: boolean;
}

export interface AppFlags {
  app?: string[];
  install?: boolean;
  model?: string[];
}

/** The words before `--`, and the server's command after it. */
export interface Operands {
  words: string[];
  command: string[];
}

export const CLIENT_SECRET_VARIABLE = 'MCP_ASSAY_CLIENT_SECRET';
const MAX_TIMEOUT_SECONDS = 86_400;

export const collect = (value: string, previous?: string[] | boolean): string[] => [
  ...(Array.isArray(previous) ? previous : []),
  value,
];

function once(value: string, previous: string | undefined): string {
  if (previous !== undefined) throw new InvalidArgumentError('It takes one server. Run the command once for each.');
  return value;
}

function collectChoice(choices: readonly string[]): typeof collect {
  return (value, previous) => {
    if (!choices.includes(value)) throw new InvalidArgumentError(`Choose from ${choices.join(', ')}.`);
    return collect(value, previous);
  };
}

export function numberFlag(isValid: (value: number) => boolean, cure: string): (text: string) => number {
  return (text) => {
    if (text.trim() === '' || !isValid(Number(text))) throw new InvalidArgumentError(cure);
    return Number(text);
  };
}

export const portFlag = (least: number): ((text: string) => number) =>
  numberFlag(
    (value) => Number.isInteger(value) && value >= least && value < 65536,
    `Give a port from ${least} to 65535.`,
  );

export function addValueFlags(command: Command): Command {
  return command
    .optionsGroup('Calls:')
    .option('--arg <[tool.]name=value>', 'a real value for an input (repeatable)', collect)
    .option('--args-file <file>', 'such values from a JSON or YAML file')
    .option('--skip <tool>', 'never call this tool (repeatable)', collect)
    .option(
      '--seed <number>',
      'the seed of generated values (default: 1)',
      numberFlag(Number.isSafeInteger, 'Give a whole number.'),
    );
}

export const OVERRIDES_FLAG = [
  '--overrides <file>',
  'the file of overrides (default: mcp-assay.overrides.json)',
] as const;

export function addVersionFlags(command: Command): Command {
  return command
    .optionsGroup('Overrides:')
    .addOption(new Option('--draft', 'use the server as the staged overrides would serve it').conflicts('published'))
    .option('--published', 'use it as the published overrides do')
    .option(...OVERRIDES_FLAG);
}

export function addAppFlags(command: Command): Command {
  return command
    .optionsGroup('Apps:')
    .option(
      '--app <name[@version]>',
      `the copy on PATH, or install that version (repeatable): ${APP_NAMES.join(', ')}`,
      collect,
    )
    .option('--install', 'use the versions that we test, and fetch those that the cache lacks')
    .option('--model <app=name>', 'the model name that an app should ask for (repeatable)', collect);
}

export function bugOption(description: string): Option {
  return new Option('--bug <name>', description).argParser(collectChoice(Object.keys(BUGS)));
}

export function addTargetFlags(command: Command): Command {
  const seconds = numberFlag(
    (value) => value > 0 && value <= MAX_TIMEOUT_SECONDS,
    'Give a number of seconds, up to a day.',
  );

  return command
    .optionsGroup('Target:')
    .option('--mcp-config <file>', "take the server from an app's config file")
    .option('--server <name>', 'which server in that file', once)
    .option('--sample', 'use the bundled sample server')
    .addOption(bugOption('switch on a fault in the sample (repeatable)'))
    .option('--config <file>', 'read this instead of mcp-assay.config.{ts,js,yaml,json}')
    .option('--env <name[=value]>', 'pass a variable to a stdio server (repeatable)', collect)
    .option('--timeout <seconds>', 'how long to wait for each request (default: 30)', seconds)
    .optionsGroup('HTTP:')
    .option('--start <command>', 'start the server of the URL with this, wait for it, and stop it afterwards')
    .option('--header <header>', 'send "Name: value" with each request (repeatable)', collect)
    .addOption(new Option('--transport <kind>', 'use only this transport').choices(['http', 'sse']))
    .option('--oauth', 'log in through the browser')
    .option(
      '--oauth-client-id <id>',
      `use this client, or the https URL of its metadata document; with ${CLIENT_SECRET_VARIABLE} set and no --oauth, no browser is needed`,
    )
    .option('--oauth-scope <scopes>', 'the scopes to ask for')
    .option('--oauth-issuer <url>', 'log in with this issuer only')
    .option('--oauth-port <port>', "the loopback port for the browser's redirect", portFlag(1));
}

export function addReportFlags(command: Command, ...oneTool: [flags: string, description: string] | []): Command {
  const [flags = '--tool <name>', description = "show one tool's checks, findings and keys"] = oneTool;
  addVersionFlags(command)
    .optionsGroup('Report:')
    .option('--fail-under <grade|quality>', 'exit 1 under this grade (B) or quality (7)')
    .option(flags, description)
    .option(
      '--profile <name>',
      'warn about what an API or a review refuses: gemini, claude-directory, chatgpt',
      collectChoice(PROFILES),
    )
    .option('--save <file>', 'save the evidence, to grade it again offline')
    .option(
      '--baseline <report>',
      'exit 1 on errors and warnings that are new since this JSON report, and on evidence lost',
    );
  for (const name of FORMAT_NAMES) command.option(`${flagOf(name)} <file>`, `write ${FILE_FORMATS[name].help}`);
  return command
    .option('--html <file>', "write the studio's views as one file")
    .option('-v, --verbose', 'show every finding, metric and tool')
    .addOption(new Option('--brief', 'print the report tersely, for a coding agent').conflicts('json'))
    .option('--json', 'print the report as JSON');
}
