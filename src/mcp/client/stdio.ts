import type { ChildProcess } from 'node:child_process';
import type { JsonObject } from '../../base/json.js';
import { exitOf, startChild } from '../../base/process/child.js';
import { ProcessTree } from '../../base/process/process-tree.js';
import { within } from '../../base/process/wait.js';
import { LineReader } from '../protocol/lines.js';
import type { Reply } from '../protocol/types.js';
import type { StdioTarget } from '../target/target.js';
import { MAX_MESSAGE_BYTES, TOO_LARGE, type Transport, type TransportEvents } from './transport.js';

export const EXIT_GRACE_SECONDS = 2;
const SIGTERM_GRACE_MS = 500;
/** How long the pipes may stay open after the exit. A child of the server can hold them for ever. */
const DRAIN_MS = 200;
const UNREAD: Reply = { kind: 'oversized', detail: 'more while it left 64 MiB of its stdin unread' };
const STDERR_LINES = 80;
const STDERR_LINE_BYTES = 2 ** 16;

const INHERITED =
  process.platform === 'win32'
    ? 'APPDATA COMSPEC HOMEDRIVE HOMEPATH LOCALAPPDATA PATH PATHEXT PROGRAMFILES SYSTEMDRIVE SYSTEMROOT TEMP USERNAME USERPROFILE'
    : 'HOME LOGNAME PATH SHELL TERM USER';

export function minimalEnvironment(): NodeJS.ProcessEnv {
  return Object.fromEntries(INHERITED.split(' ').map((name) => [name, process.env[name]]));
}

/** Windows takes Path and PATH for one variable, and Node would keep ours over the user's. */
const inSystemCase = (env: NodeJS.ProcessEnv): NodeJS.ProcessEnv =>
  process.platform === 'win32'
    ? Object.fromEntries(Object.entries(env).map(([name, value]) => [name.toUpperCase(), value]))
    : env;

export class StdioTransport implements Transport {
  readonly kind = 'stdio';
  private readonly child: ChildProcess;
  private readonly tree: ProcessTree | null;
  private readonly stderrLines: string[] = [];
  private readonly ended: Promise<boolean>;
  private running = true;

  constructor(
    target: StdioTarget,
    private readonly events: TransportEvents,
  ) {
    const child = startChild(target.command, target.args ?? [], {
      cwd: target.cwd,
      env: { ...minimalEnvironment(), ...inSystemCase(target.env ?? {}) },
      // Its own process group, so that a server behind npx or a shell can be ended with its launcher.
      detached: process.platform !== 'win32',
      windowsHide: true,
    });
    this.child = child;
    this.tree = child.pid === undefined ? null : new ProcessTree(child.pid, child);

    const stdout = new LineReader(
      MAX_MESSAGE_BYTES,
      (line, isGarbled) => events.onText(line, undefined, isGarbled),
      () => events.onEnd(TOO_LARGE),
    );
    const keep = (line: string): void => {
      if (this.stderrLines.push(line) > STDERR_LINES) this.stderrLines.shift();
      events.onStderr?.(line);
    };
    const stderr = new LineReader(STDERR_LINE_BYTES, keep, () => keep('(a very long line)'));
    child.stdout?.on('data', (chunk: Buffer) => stdout.push(chunk));
    child.stderr?.on('data', (chunk: Buffer) => stderr.push(chunk));
    // A write to a dead server fails, and its exit says more about why.
    child.stdin?.on('error', () => {});

    const drained = new Promise((resolve) => child.on('close', resolve));
    this.ended = exitOf(child).then(async (exit) => {
      this.running = false;
      await within(DRAIN_MS, drained);
      stdout.flush();
      stderr.flush();
      events.onEnd({ kind: 'closed', ...exit, stderr: this.stderr() });
      return true;
    });
  }

  async send(message: JsonObject): Promise<undefined> {
    this.write(JSON.stringify(message));
  }

  write(line: string): void {
    const { stdin } = this.child;
    if (stdin && stdin.writableLength > MAX_MESSAGE_BYTES) this.events.onEnd(UNREAD);
    else stdin?.write(`${line}\n`);
  }

  async close(graceSeconds: number = EXIT_GRACE_SECONDS): Promise<boolean | null> {
    const wasRunning = this.running;
    if (wasRunning) this.tree?.noteDescendants();
    this.child.stdin?.end();
    const exited = await within(graceSeconds * 1000, this.ended);
    await this.abort();
    return wasRunning ? exited === true : null;
  }

  async abort(): Promise<void> {
    if (this.running) {
      this.tree?.noteDescendants();
      this.tree?.signal('SIGTERM');
      await within(SIGTERM_GRACE_MS, this.ended);
    }
    this.tree?.kill();
    await this.ended;
    for (const stream of [this.child.stdin, this.child.stdout, this.child.stderr]) stream?.destroy();
  }

  stderr(): string[] {
    return [...this.stderrLines];
  }
}
