import { mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { hostname } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { codeOf, UsageError } from './errors.js';
import { keepOutOfGit, statePath } from './state-folder.js';
import { cannotWrite } from './write.js';

function isAlive(pid: number): boolean {
  try {
    process.kill(pid, 0);
    // A process that was killed stays in the table until its parent notices.
    return process.platform !== 'linux' || !/\) Z /.test(readFileSync(`/proc/${pid}/stat`, 'latin1'));
  } catch (error) {
    return codeOf(error) === 'EPERM';
  }
}

const held = new Set<string>();

/** Keeps other processes of this machine from writing to the same folder. Returns the function that lets go. */
export function claim(directory: string, cure: string): () => void {
  const prefix = `.claim-${hostname().replace(/\W/g, '')}-`;
  const own = join(directory, `${prefix}${process.pid}`);
  if (held.has(own)) throw new UsageError(`${directory} is in use.`, cure);
  try {
    mkdirSync(directory, { recursive: true });
    writeFileSync(own, '');
  } catch (error) {
    throw cannotWrite(directory, error);
  }
  held.add(own);
  const release = (): void => {
    held.delete(own);
    rmSync(own, { force: true });
  };
  // Each claims first and looks second, so two can never both miss the other.
  for (const name of readdirSync(directory).filter((one) => one.startsWith(prefix) && join(directory, one) !== own)) {
    const pid = Number(name.slice(prefix.length));
    if (!isAlive(pid)) rmSync(join(directory, name), { force: true });
    else {
      release();
      throw new UsageError(
        `${directory} is in use by process ${pid}.`,
        `${cure} If that is no mcp-assay, delete ${join(directory, name)}.`,
      );
    }
  }
  return release;
}

const PATIENCE_MS = 5000;

/** Runs `work` once no other process is changing the files of the project in `folder`. */
export async function exclusively<T>(folder: string, work: () => Promise<T>): Promise<T> {
  keepOutOfGit(folder);
  for (const deadline = Date.now() + PATIENCE_MS; ; await sleep(Math.random() * 50)) {
    let release: () => void;
    try {
      release = claim(statePath(folder, 'editing'), 'Try again when that command has ended.');
    } catch (error) {
      if (Date.now() > deadline || !/is in use/.test(String(error))) throw error;
      continue;
    }
    return work().finally(release);
  }
}
