import { resolve } from 'node:path';
import { type AssayError, messageOf, UsageError } from '../../base/errors.js';
import { builtFile } from '../../base/package.js';
import { evidenceOfListing } from '../../grade/evidence/builders.js';
import { aliasFor } from '../../grade/evidence/server-name.js';
import { DEFAULT_TIMEOUT_SECONDS } from '../../mcp/client/connect.js';
import { requireAllowed } from '../../mcp/proxy/allowed.js';
import type { Target } from '../../mcp/target/target.js';
import { secretsOf, targetWords } from '../../mcp/target/target-secrets.js';
import { publishedOf, readOverridesFile } from '../../overrides/file.js';
import { type Address, formatAppConfigs } from '../../serve/app-configs.js';
import { StalledApp, serve } from '../../serve/serve.js';
import { upstreamOf } from '../../serve/upstream.js';
import type { Operands, TargetFlags } from '../options/flags.js';
import { overridesPath, resolveProject } from '../options/target.js';
import { EXIT, type ExitCode } from '../output/exit-codes.js';
import { formatFor, printProblem, say } from '../output/output.js';

interface ServeFlags extends TargetFlags {
  port?: number;
  record?: string;
  readOnly?: boolean;
  allow?: string[];
  original?: boolean;
  printConfig?: boolean;
  cwd?: string;
}

const MAX_UNREAD_STDERR = 2 ** 20;

/** Many apps never read stderr, and a server's log is not worth ending the connection for. */
function sayIfRead(line: string): void {
  if (process.stderr.writableLength <= MAX_UNREAD_STDERR) say(line);
}

/** An app starts its servers in a folder and with a PATH of its own, so nothing here may lean on ours. */
function commandFor(target: Target, flags: ServeFlags): Address {
  const { readOnly, original, draft, record, overrides, allow = [] } = flags;
  const switches = Object.entries({ '--read-only': readOnly, '--original': original, '--draft': draft }).flatMap(
    ([flag, isOn]) => (isOn ? flag : []),
  );
  const values = [['--record', record], ['--overrides', overrides], ...allow.map((tool) => ['--allow', tool])]
    .filter(([, value]) => value)
    .flat() as string[];
  const named = targetWords({ ...target, overrides: undefined }, secretsOf(target));
  const config = flags.config && !named.includes('--config') ? ['--config', flags.config] : [];
  return {
    command: process.execPath,
    args: [builtFile('cli.cjs'), 'serve', ...named, '--cwd', resolve('.'), ...config, ...switches, ...values],
  };
}

function enter(folder: string): void {
  try {
    process.chdir(folder);
  } catch (error) {
    throw new UsageError(`Cannot work in ${folder}: ${messageOf(error)}.`, 'Check the path after --cwd.');
  }
}

export async function run(operands: Operands, flags: ServeFlags): Promise<ExitCode> {
  if (flags.allow && !flags.readOnly)
    throw new UsageError(
      '--allow makes an exception to --read-only.',
      'Add --read-only. Without it, every tool is allowed.',
    );
  if (flags.cwd) enter(flags.cwd);
  const file = flags.original ? null : await readOverridesFile(overridesPath(flags));
  const published = file && publishedOf(file);
  if (file?.draft && !flags.draft) say('mcp-assay: The draft is not served. Run publish, or add --draft.');
  const { target, timeout } = await resolveProject(operands, {
    ...flags,
    published: flags.published ?? (published !== null && !flags.draft),
  });
  const unlisted = evidenceOfListing(
    {
      protocolVersion: null,
      capabilities: null,
      instructions: null,
      tools: [],
      serverInfo: { name: target.alias ?? target.overrides?.overrides.server ?? null },
    },
    [],
  );
  const configs = (address: Address, stream: NodeJS.WriteStream): void =>
    void stream.write(formatAppConfigs(aliasFor(unlisted), address, formatFor(stream)));
  if (flags.printConfig) {
    // A mistake shows here, and would be hidden in an app's log later.
    const timeoutSeconds = timeout ?? DEFAULT_TIMEOUT_SECONDS;
    if (flags.allow)
      await requireAllowed(flags.allow, {
        upstream: await upstreamOf(target, secretsOf(target), timeoutSeconds),
        timeoutSeconds,
      });
    configs(flags.port ? { url: `http://127.0.0.1:${flags.port}/mcp` } : commandFor(target, flags), process.stdout);
    return EXIT.done;
  }

  let exitCode: ExitCode = EXIT.done;
  let isStalled = false;
  const onProblem = (problem: AssayError): void => {
    printProblem(problem);
    isStalled ||= problem instanceof StalledApp;
    exitCode = EXIT.notAssessed;
  };
  const { url, closed } = await serve(target, {
    ...flags,
    timeout,
    onStderr: sayIfRead,
    onProblem,
    onStale: ({ message }) => say(`mcp-assay: ${message}`),
  });
  const what = `${flags.readOnly ? 'the read tools of ' : ''}${target.overrides ? `the ${target.overrides.version} version` : 'the server'}`;
  if (url || process.stdin.isTTY) {
    say(
      url
        ? `Serving ${what} at ${url}. Ctrl-C stops it. To add it to an app:`
        : `Waiting on stdin to serve ${what}. An app starts this command itself:`,
    );
    configs(url ? { url } : commandFor(target, flags), process.stderr);
  }
  await closed;
  process.stdin.destroy();
  // Node would wait for ever to write the rest.
  if (isStalled) process.exit(exitCode);
  return exitCode;
}
