import { spawn } from 'node:child_process';
import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { text } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Stop } from './types.js';

const START_SECONDS = 180;

interface Options {
  cwd?: string;
  /** Added to our own variables. */
  env?: Record<string, string>;
  input?: string;
}

export function onPath(program: string): string | undefined {
  return (process.env.PATH ?? '')
    .split(delimiter)
    .map((folder) => join(folder, program))
    .find((path) => existsSync(path));
}

/** Runs a program to its end and gives its output, or throws with the end of what it said. */
export async function exec(program: string, args: string[], { cwd, env, input }: Options = {}): Promise<string> {
  const child = spawn(program, args, { cwd, env: { ...process.env, ...env } });
  // A program that ends without reading its input is judged by its exit code.
  child.stdin.on('error', () => {}).end(input);
  const ended = new Promise<number | null>((resolve, reject) => child.on('close', resolve).on('error', reject));
  const [code, stdout, stderr] = await Promise.all([ended, text(child.stdout), text(child.stderr)]);
  if (code !== 0) throw new Error(`${program} ${args.join(' ')} failed.\n${(stdout + stderr).slice(-2000)}`);
  return stdout;
}

/** Starts a daemon and waits until `ready` stops throwing. */
export async function daemon(
  program: string,
  args: string[],
  ready: () => Promise<unknown>,
  stopSignal: NodeJS.Signals = 'SIGTERM',
): Promise<Stop> {
  const child = spawn(program, args, { stdio: ['ignore', 'pipe', 'pipe'] });
  let said = '';
  let running = true;
  const hear = (chunk: unknown): void => {
    said = `${said}${chunk}`.slice(-2000);
  };
  for (const stream of [child.stdout, child.stderr]) stream.on('data', hear);
  const ended = new Promise((resolve) => child.on('exit', resolve).on('error', resolve)).then((cause) => {
    hear(`\nEnded: ${cause}`);
    running = false;
  });
  const deadline = Date.now() + START_SECONDS * 1000;
  for (;;) {
    try {
      await ready();
      return async () => {
        child.kill(stopSignal);
        await ended;
      };
    } catch (error) {
      if (!running || Date.now() > deadline) {
        child.kill('SIGKILL');
        throw new Error(`${program} did not start.\n${said}\n${error}`);
      }
      await sleep(200);
    }
  }
}

/** Does the work for every item, `width` at a time. */
export async function inParallel<T>(items: T[], width: number, work: (item: T) => Promise<void>): Promise<void> {
  const queue = items.values();
  const worker = async (): Promise<void> => {
    for (const item of queue) await work(item);
  };
  await Promise.all(Array.from({ length: width }, worker));
}
