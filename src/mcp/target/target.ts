import { existsSync } from 'node:fs';
import { split } from 'shlex';
import { messageOf, UsageError } from '../../base/errors.js';
import { builtFile } from '../../base/package.js';
import type { ChosenOverrides } from '../overlay/types.js';

interface Named {
  /** The name that an app's config gives the server. Apps put it in front of each tool's name. */
  alias?: string;
  /** @internal Command-line words that name this target better than its parts do, such as `--sample`. */
  words?: string[];
  /** The config that was named beside it. A printed command must read that one too, and not one that allows more. */
  config?: string;
  /** @internal The variables that a config filled in. A name can tell a secret that its place in the target does not. */
  filled?: Record<string, string>;
  /** Edits to its listing. Calls are mapped back to what the server expects. */
  overrides?: ChosenOverrides;
}

export interface StdioTarget extends Named {
  kind: 'stdio';
  command: string;
  args?: string[];
  /** Added to a minimal environment. */
  env?: Record<string, string>;
  cwd?: string;
}

export interface OAuthOptions {
  /** Without an ID, the client registers itself with the issuer. */
  clientId?: string;
  /** With a secret, and unless `browser` is set, the client-credentials grant is used. */
  clientSecret?: string;
  browser?: boolean;
  scope?: string;
  /** The only issuer to log in with. */
  issuer?: string;
  /** The loopback port of the browser's redirect. Any free port by default. */
  port?: number;
  /** Shows the user the login page. By default the address is printed on stderr and opened in a browser. */
  open?: (url: URL) => void | Promise<void>;
}

export interface UrlTarget extends Named {
  kind: 'url';
  url: string;
  /** By default streamable HTTP is tried first, then SSE. */
  transport?: 'http' | 'sse';
  headers?: Record<string, string>;
  /** A command line that starts the server. It is waited for, and stopped afterwards. */
  start?: string;
  /** Where `start` is run. */
  cwd?: string;
  oauth?: OAuthOptions;
}

/** A saved listing, or saved evidence. */
export interface FileTarget extends Named {
  kind: 'file';
  path: string;
}

export type ServerTarget = StdioTarget | UrlTarget;
export type Target = ServerTarget | FileTarget;

/** No program has one of these endings. */
const SAVED_FILE = /\.(json[cl]?|ndjson|ya?ml|txt|log|sse)$/i;

/** Reads a target as users type it: a URL, a saved file or a command line. No shell is involved. */
export function parseTarget(text: string): Target {
  const trimmed = text.trim();
  if (/^https?:\/\//i.test(trimmed)) return { kind: 'url', url: checkedUrl(trimmed) };
  if (/^([a-z]+:\/\/|(localhost|[\d.]+):\d+(\/\S*)?$)/i.test(trimmed)) {
    throw new UsageError(
      'The target looks like an address, but not an HTTP one.',
      'Start it with http:// or https://.',
    );
  }
  if (SAVED_FILE.test(trimmed) && (!/\s/.test(trimmed) || existsSync(trimmed))) return { kind: 'file', path: trimmed };
  return commandTarget(splitCommand(trimmed));
}

export function checkedUrl(text: string): string {
  if (URL.canParse(text) && /^https?:$/.test(new URL(text).protocol)) return text;
  throw new UsageError('The server URL is not valid.', 'Write it in full, such as http://localhost:3000/mcp.');
}

function splitCommand(line: string): string[] {
  try {
    // On Windows a backslash separates folders and escapes nothing.
    return split(process.platform === 'win32' ? line.replaceAll('\\', '\\\\') : line);
  } catch (error) {
    throw new UsageError(
      `Cannot split the command: ${messageOf(error)}.`,
      'Close the quote, or put the command after --.',
    );
  }
}

/** Leading `NAME=value` words set variables, as they do in a shell. */
export function commandTarget(words: string[]): StdioTarget {
  const start = words.findIndex((word) => !/^[A-Za-z_]\w*=/.test(word));
  const [command, ...args] = start === -1 ? [] : words.slice(start);
  if (!command) throw new UsageError('The server command is empty.', 'Give one, such as "node server.js".');
  const env = Object.fromEntries(words.slice(0, start).map((word) => word.split(/=(.*)/s, 2)));
  return { kind: 'stdio', command, args, env };
}

/** The bundled notes server, with the named bugs switched on. */
export function sampleTarget(bugs: string[] = []): StdioTarget {
  const flags = bugs.flatMap((bug) => ['--bug', bug]);
  const args = [builtFile('cli.cjs'), 'sample', ...flags];
  return { kind: 'stdio', command: process.execPath, args, words: ['--sample', ...flags] };
}

export const toTarget = (target: Target | string): Target =>
  typeof target === 'string' ? parseTarget(target) : target;
