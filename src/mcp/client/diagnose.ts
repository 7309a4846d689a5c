import { existsSync, statSync } from 'node:fs';
import { basename, resolve } from 'node:path';
import { stripVTControlCharacters } from 'node:util';
import { ServerError } from '../../base/errors.js';
import { isFile } from '../../base/files.js';
import { objectOr, stringOr } from '../../base/json.js';
import { unique } from '../../base/lists.js';
import { NUL_CHARACTER } from '../../base/process/child.js';
import type { Secrets } from '../../base/secrets/secrets.js';
import { excerpt, listOf, quote } from '../../base/text.js';
import type { Reply } from '../protocol/types.js';
import type { ServerTarget, StdioTarget, UrlTarget } from '../target/target.js';

const SHOWN_LINES = 12;
export const CURE_FOR_TOO_MUCH = 'Look in the server for a loop, or for output that has no bound.';

interface Failure {
  stage: 'start' | 'list';
  reply: Reply;
  target: ServerTarget;
  secrets: Secrets;
  stderr: string[];
  strayOutput: string[];
}

/** Says why a server cannot be assessed, and what most likely cures it. */
export function diagnose({ stage, target, secrets, ...raw }: Failure): ServerError {
  const [stderr = [], stdout = []] = [raw.stderr, raw.strayOutput].map((lines) =>
    secrets.maskLines(lines.map(stripVTControlCharacters)),
  );
  // The reply may hold a credential of the server's own, which is masked once it is known.
  secrets.leaksIn(raw.reply);
  const reply = secrets.maskDefinitions(raw.reply);
  const what = secrets.mask(whatHappened(reply));
  const opening = target.kind === 'url' ? 'Could not connect to the server' : 'Could not start the server';
  const printed = stdout[0] ? ` On stdout it printed ${quote(stdout[0])}.` : '';
  const likely =
    target.kind === 'url' ? cureForUrl(target, reply) : cureForCommand(target, reply, [...stderr, ...stdout, what]);
  const cure = reply.kind === 'oversized' ? CURE_FOR_TOO_MUCH : likely;
  return new ServerError(
    `${stage === 'list' ? "Could not list the server's tools" : opening}: it ${what}.${printed}`,
    secrets.mask(cure),
    lastLines(stderr).map((line) => excerpt(line, 300)),
  );
}

/** Stack frames would push the line that names the cause out of sight. */
function lastLines(stderr: string[]): string[] {
  const telling = stderr.length > SHOWN_LINES ? stderr.filter((line) => !/^\s+at /.test(line)) : stderr;
  // So would a long list after it.
  const cause = telling.findLastIndex((line) => /^\s*\w*(Error|Exception)\b.{0,30}:/.test(line));
  if (cause === -1 || cause >= telling.length - SHOWN_LINES) return telling.slice(-SHOWN_LINES);
  return [...telling.slice(cause, cause + 2), '…', ...telling.slice(3 - SHOWN_LINES)];
}

function whatHappened(reply: Reply): string {
  switch (reply.kind) {
    case 'closed':
      return reply.detail;
    case 'timeout':
      return `did not answer within ${reply.seconds} s`;
    case 'oversized':
      return `sent ${reply.detail}, which is past our limit`;
    case 'http':
      return `answered HTTP ${reply.status}${reply.body.trim() ? ` ${quote(reply.body)}` : ''}`;
    case 'error':
      return `answered with the error ${quote(stringOr(objectOr(reply.error).message, JSON.stringify(reply.error)), 300)}`;
    case 'result':
      return `answered ${excerpt(JSON.stringify(reply.result))}, which is not what the protocol asks for`;
  }
}

const MORE_TIME = 'If it is only slow, raise --timeout.';

function cureForUrl({ oauth, headers }: UrlTarget, reply: Reply): string {
  if (reply.kind === 'timeout') return MORE_TIME;
  if (reply.kind === 'closed') return 'Check that the server is running and that this is its final URL.';
  if (reply.kind !== 'http') return "Check the server's logs.";
  if (reply.status === 401 || reply.status === 403) {
    if (oauth || Object.keys(headers ?? {}).length > 0)
      return 'It refused the credentials. Check that they are current and for this server.';
    return 'Log in with --oauth, or pass a token with --header "Authorization: Bearer …".';
  }
  return reply.status >= 500 ? "Check the server's logs." : "Check the URL's path. It often ends in /mcp or /sse.";
}

const isExecutable = (path: string): boolean => (statSync(path).mode & 0o111) !== 0;

function cureForStart({ command, cwd }: StdioTarget, code: string): string {
  if (code === NUL_CHARACTER) return 'Take it out of the command, its arguments, its variables or its folder.';
  if (code === 'E2BIG') return 'An argument or a variable is longer than the system takes. Put its value in a file.';
  if (cwd && !existsSync(cwd)) return `Its working folder ${cwd} does not exist.`;
  if (cwd && !statSync(cwd).isDirectory()) return `Its working folder ${cwd} is a file.`;
  if (['cd', 'source', 'export'].includes(command))
    return `No shell is used. For shell syntax, write: -- sh -c '${command} …'`;
  if (/\s/.test(command) && !existsSync(command) && !/[\\/]/.test(command.split(/\s/)[0] ?? ''))
    return 'The command has several words. Keep the program in "command", and move the rest to "args".';
  const runner = /\.[cm]?js$/.test(command) ? 'node' : /\.py$/.test(command) ? 'python' : null;
  if (runner) return `Name the program that runs it: "${runner} ${command}".`;
  const here = resolve(cwd ?? '.', command);
  if (isFile(here) && !isExecutable(here))
    return (
      `${command} is a file, but not a program. If it is a saved listing, end its name in .json. ` +
      'If it is a server, make it executable or name the program that runs it.'
    );
  if (isFile(here))
    return basename(command) === command
      ? `${command} is in this folder, and not on the PATH. Write ./${command}.`
      : `Check that the program on the first line of ${command} is installed.`;
  return ['ENOENT', 'ENOTDIR', 'ENAMETOOLONG', 'ELOOP'].includes(code)
    ? `${command} was not found. Check its spelling and PATH.`
    : `Check that ${command} is executable.`;
}

function cureForCommand(target: StdioTarget, reply: Reply, output: string[]): string {
  if (reply.kind === 'closed' && reply.startError) return cureForStart(target, reply.startError);
  const missing = missingVariables(output).filter((name) => !target.env?.[name]);
  if (missing.length > 0) {
    const flags = missing.map((name) => `--env ${name}${process.env[name] ? '' : '=…'}`).join(' ');
    return `It seems to need ${listOf(missing)}. A server gets only a minimal environment, so add ${flags}`;
  }
  const text = output.join('\n');
  if (/cannot find (module|package)|ModuleNotFoundError|can't open file/i.test(text)) {
    return 'A file or package is missing. Check the path, and install and build the server first.';
  }
  if (reply.kind === 'timeout') {
    if (/listening|running (on|at) (http|port)/i.test(text))
      return 'It seems to serve HTTP. Start it yourself and give its URL as the target.';
    return `Check that it speaks MCP on stdin and stdout, one JSON message a line. ${MORE_TIME}`;
  }
  return 'Run the command yourself to see why. Pass any variable that it needs with --env NAME.';
}

function missingVariables(output: string[]): string[] {
  const complaints = output.filter((line) =>
    /required|missing|not (set|defined|found|provided|configured)|unset|undefined|must|please (set|provide)|needs?\b|KeyError|\bset\b/i.test(
      line,
    ),
  );
  const names = complaints.flatMap((line) => [
    ...(line.match(/\b[A-Z][A-Z0-9]*(?:_[A-Z0-9]+)+\b/g) ?? []),
    ...(line.match(
      /\b[A-Z]{3,}(?= (?:env|is (?:not set|required|missing)))|(?<=(?:variable|KeyError):? ['"]?)[A-Z]{3,}\b/g,
    ) ?? []),
  ]);
  return unique(names.filter((name) => !/^(ERR_|MODULE_NOT_FOUND)/.test(name))).slice(0, 3);
}
