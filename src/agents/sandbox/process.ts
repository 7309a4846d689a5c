import { accessSync, constants, statSync } from 'node:fs';
import { delimiter, isAbsolute, join } from 'node:path';
import { PassThrough, type Readable, type Writable } from 'node:stream';
import { stripVTControlCharacters } from 'node:util';
import { type Exit, exitOf, startChild } from '../../base/process/child.js';
import { ProcessTree } from '../../base/process/process-tree.js';
import { within } from '../../base/process/wait.js';

const KEPT_CHARS = 2 ** 16;
const TAIL_LINES = 12;
const TAIL_LINE_CHARS = 400;
/** How long the pipes may stay open after the exit. */
const DRAIN_MS = 200;

export interface Ending extends Exit {
  ok: boolean;
  stdout: string;
  /** The last lines of stderr, or of stdout if that is where it complained. */
  lastLines: string[];
}

export interface Running {
  /** These two are of use only for a program that was started `piped`. */
  stdin: Writable;
  stdout: Readable;
  ended: Promise<Ending>;
  /** Ends it and all that it started. */
  stop(): Promise<Ending>;
}

/** Reads a stream to its end. The function gives the last of what has come so far. */
export function tailOf(stream: Readable): () => string {
  let text = '';
  stream.setEncoding('utf8').on('data', (chunk: string) => {
    text = (text + chunk).slice(-KEPT_CHARS);
  });
  return () => text;
}

export function lastLinesOf(text: string): string[] {
  const lines = stripVTControlCharacters(text).split(/\r?\n/);
  const telling = lines.filter((line) => line.trim() !== '' && !/^\s+at /.test(line));
  return telling.slice(-TAIL_LINES).map((line) => line.slice(0, TAIL_LINE_CHARS));
}

/** Unless it is `piped`, a program starts with its stdin closed, since several apps wait for ever on an open one. */
export function start(
  [command = '', ...args]: string[],
  { piped, ...options }: { cwd?: string; env?: NodeJS.ProcessEnv; piped?: boolean },
): Running {
  const child = startChild(command, args, {
    ...options,
    stdio: [piped ? 'pipe' : 'ignore', 'pipe', 'pipe'],
    detached: process.platform !== 'win32',
    windowsHide: true,
  });
  const tree = child.pid === undefined ? null : new ProcessTree(child.pid, child);
  const stdin = (child.stdin ?? new PassThrough()).on('error', () => {});
  const output = child.stdout ?? new PassThrough();
  const [printed, complained] = [piped ? () => '' : tailOf(output), tailOf(child.stderr ?? new PassThrough())];
  const drained = new Promise((resolve) => child.on('close', resolve));
  let running = true;
  const ended = exitOf(child).then(async (exit) => {
    running = false;
    tree?.kill();
    await within(DRAIN_MS, drained);
    for (const stream of [child.stdout, child.stderr]) stream?.destroy();
    const [stdout, stderr] = [printed(), complained()];
    return {
      ok: child.exitCode === 0,
      ...exit,
      stdout,
      lastLines: lastLinesOf(stderr.trim() === '' ? stdout : stderr),
    };
  });
  return {
    stdin,
    stdout: output,
    ended,
    stop() {
      if (running) tree?.noteDescendants();
      tree?.kill();
      return ended;
    },
  };
}

export async function runToEnd(
  words: string[],
  seconds: number,
  options: Parameters<typeof start>[1] = {},
): Promise<Ending> {
  const { ended, stop } = start(words, options);
  return (await within(seconds * 1000, ended)) ?? { ...(await stop()), detail: `did not end within ${seconds} s` };
}

function isProgram(path: string): boolean {
  try {
    accessSync(path, constants.X_OK);
    return statSync(path).isFile();
  } catch {
    return false;
  }
}

/** Every copy of a program on PATH, in order. A relative entry is skipped, as it would run whatever this folder holds. */
export function findOnPath(name: string): string[] {
  const endings = process.platform === 'win32' ? (process.env.PATHEXT ?? '.EXE;.CMD').split(';') : [''];
  const folders = (process.env.PATH ?? '').split(delimiter).filter((folder) => isAbsolute(folder));
  return folders.flatMap((folder) => endings.map((ending) => join(folder, name + ending))).filter(isProgram);
}
