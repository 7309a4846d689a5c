import { stripVTControlCharacters } from 'node:util';
import { type Exit, exitOf, startChild } from './child.js';
import { ProcessTree } from './process-tree.js';
import { within } from './wait.js';

const KEPT_CHARACTERS = 8000;
const KEPT_LINES = 12;
const DRAIN_MS = 200;
const SIGTERM_GRACE_MS = 2000;

/** A command line that the user wrote, run by the shell with their environment. */
export class ShellCommand {
  readonly exit: Promise<Exit & { ok: boolean }>;
  private readonly tree: ProcessTree | null;
  private output = '';

  constructor(line: string, cwd: string | undefined) {
    const detached = process.platform !== 'win32';
    const child = startChild(line, [], { cwd, shell: true, detached, stdio: ['ignore', 'pipe', 'pipe'] });
    this.tree = child.pid === undefined ? null : new ProcessTree(child.pid, child);
    for (const stream of [child.stdout, child.stderr])
      stream?.setEncoding('utf8').on('data', (text: string) => {
        this.output = (this.output + text).slice(-KEPT_CHARACTERS);
      });
    const drained = new Promise((resolve) => child.on('close', resolve));
    this.exit = exitOf(child).then(async (exit) => {
      await within(DRAIN_MS, drained);
      return { ...exit, ok: child.exitCode === 0 };
    });
  }

  /** Whole lines only, since half a secret could not be recognised. */
  lastLines(): string[] {
    const lines = stripVTControlCharacters(this.output).split(/\r?\n/);
    return lines
      .slice(Number(this.output.length === KEPT_CHARACTERS))
      .filter((line) => line.trim() !== '')
      .slice(-KEPT_LINES);
  }

  /** Ends it, and whatever it has left running. */
  async stop(): Promise<void> {
    this.tree?.noteDescendants();
    this.tree?.signal('SIGTERM');
    await within(SIGTERM_GRACE_MS, this.exit);
    this.tree?.kill();
  }
}
