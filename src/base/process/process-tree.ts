import { type ChildProcess, execFileSync, spawn } from 'node:child_process';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { groupBy } from '../lists.js';

const WINDOWS = process.platform === 'win32';
const live = new Set<ProcessTree>();
let exitHookSet = false;

/** A process that we started as the leader of its own group, and everything below it. */
export class ProcessTree {
  /** Descendants seen so far. Some leave the group, as browsers started by a server do. */
  private readonly descendants = new Set<number>();
  private readonly watchdog: ChildProcess | null;

  constructor(
    private readonly pid: number,
    private readonly leader?: ChildProcess,
  ) {
    this.watchdog = WINDOWS ? null : startWatchdog(pid);
    live.add(this);
    // Ahead of other hooks, which remove the folders that these processes write to.
    if (!exitHookSet) process.prependListener('exit', killAllProcessTrees);
    exitHookSet = true;
  }

  /** Call this while the leader lives: once it is gone, its children can no longer be traced to it. */
  noteDescendants(): void {
    if (WINDOWS || !live.has(this)) return;
    const childrenOf = existsSync(`/proc/self/task/${process.pid}/children`) ? listedChildren : childrenByTable();
    const queue = [this.pid];
    for (const pid of queue) {
      for (const child of childrenOf(pid)) {
        this.descendants.add(child);
        queue.push(child);
      }
    }
  }

  signal(signal: NodeJS.Signals): void {
    if (!live.has(this)) return;
    if (!WINDOWS) for (const pid of [-this.pid, ...this.descendants]) ignoringFailure(() => process.kill(pid, signal));
    // Windows soon gives the ID of an ended process to another.
    else if ((this.leader?.exitCode ?? this.leader?.signalCode ?? null) === null)
      ignoringFailure(() =>
        execFileSync('taskkill', ['/pid', String(this.pid), '/T', '/F'], { stdio: 'ignore', windowsHide: true }),
      );
  }

  kill(): void {
    this.signal('SIGKILL');
    this.watchdog?.kill('SIGKILL');
    live.delete(this);
  }
}

function killAllProcessTrees(): void {
  for (const tree of live) {
    tree.noteDescendants();
    tree.kill();
  }
}

/** A shell that waits for our end of its pipe to close, which happens however we die, SIGKILL included. */
function startWatchdog(group: number): ChildProcess {
  const watchdog = spawn('/bin/sh', ['-c', `read _; kill -s KILL -- -${group}`], {
    detached: true,
    stdio: ['pipe', 'ignore', 'ignore'],
    env: {},
  });
  // Without a shell, the exit hook still covers every end but a fatal signal.
  watchdog.on('error', () => {});
  watchdog.unref();
  return watchdog;
}

/** Most Linux kernels list each thread's children, which spares reading every process of the machine. */
function listedChildren(pid: number): number[] {
  const threads = ignoringFailure(() => readdirSync(`/proc/${pid}/task`)) ?? [];
  const lists = threads.map((id) => ignoringFailure(() => readFileSync(`/proc/${pid}/task/${id}/children`, 'utf8')));
  return lists.join(' ').match(/\d+/g)?.map(Number) ?? [];
}

function childrenByTable(): (pid: number) => number[] {
  const rows = groupBy(processTable(), (row) => row.parent);
  return (pid) => rows.get(pid)?.map((row) => row.pid) ?? [];
}

function processTable(): { pid: number; parent: number }[] {
  if (process.platform !== 'linux') {
    const table = ignoringFailure(() => execFileSync('ps', ['-A', '-o', 'pid=,ppid='], { encoding: 'utf8' })) ?? '';
    return [...table.matchAll(/(\d+) +(\d+)/g)].map(([, pid, parent]) => ({
      pid: Number(pid),
      parent: Number(parent),
    }));
  }
  const pids = (ignoringFailure(() => readdirSync('/proc')) ?? []).filter((name) => /^\d+$/.test(name));
  return pids.map((pid) => {
    // "pid (name) state parent …", where the name may itself hold brackets.
    const stat = ignoringFailure(() => readFileSync(`/proc/${pid}/stat`, 'latin1')) ?? '';
    return { pid: Number(pid), parent: Number(stat.slice(stat.lastIndexOf(')')).split(' ')[2]) };
  });
}

/** A process may end at any moment, and then there is nothing left to read or signal. */
function ignoringFailure<T>(action: () => T): T | undefined {
  try {
    return action();
  } catch {
    return undefined;
  }
}
