import {
  appendFileSync,
  chmodSync,
  closeSync,
  fstatSync,
  mkdirSync,
  openSync,
  readSync,
  realpathSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { dirname } from 'node:path';
import { codeOf, UsageError } from './errors.js';
import { reasonOf } from './files.js';
import { printableJson, withoutCiCommands } from './text.js';

/** These may lead to a plain file that the shell holds open. */
const OPEN_STREAM = /^\/(dev\/(stdout|stderr|fd\/\d+)|proc\/\w+\/fd\/\d+)$/;

export const cannotWrite = (path: string, error: unknown, cure = 'Choose a path that you can write to.'): UsageError =>
  new UsageError(`Cannot write ${path}: ${reasonOf(error)}.`, cure);

/** Windows refuses to replace a file while a reader or a virus scanner holds it open. */
function renamePatiently(from: string, to: string, tries = process.platform === 'win32' ? 20 : 1): void {
  try {
    renameSync(from, to);
  } catch (error) {
    if (tries === 1 || !['EPERM', 'EACCES', 'EBUSY'].includes(codeOf(error) ?? '')) throw error;
    Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 50);
    renamePatiently(from, to, tries - 1);
  }
}

function replaceFile(path: string, text: string, options: { flush: boolean; mode?: number }): void {
  const temporary = `${path}.${process.pid}.tmp`;
  mkdirSync(dirname(path), { recursive: true });
  try {
    writeFileSync(temporary, text, options);
    // The umask may have taken some of the bits.
    if (options.mode !== undefined && statSync(temporary).mode !== options.mode) chmodSync(temporary, options.mode);
    renamePatiently(temporary, path);
  } catch (error) {
    rmSync(temporary, { force: true });
    throw error;
  }
}

/**
 * Writes beside the file and renames, so that a kill or a full disk leaves the old content whole. A file keeps its
 * permissions and the links to it. A pipe or a device is written to, and never replaced.
 */
export function writeAtomically(path: string, text: string, flush = true): void {
  try {
    const old = statSync(path, { throwIfNoEntry: false });
    if (!old) replaceFile(path, text, { flush });
    else if (old.isFile() && !OPEN_STREAM.test(path)) replaceFile(realpathSync(path), text, { flush, mode: old.mode });
    else appendFileSync(path, withoutCiCommands(text));
  } catch (error) {
    throw cannotWrite(path, error);
  }
}

export const writeJson = (path: string, value: unknown): void => writeAtomically(path, `${printableJson(value, 2)}\n`);

/** Whether a kill or a full disk has cut the open file's last line short. */
export function endsMidLine(file: number): boolean {
  const [{ size }, last] = [fstatSync(file), Buffer.from('\n')];
  if (size > 0) readSync(file, last, 0, 1, size - 1);
  return String(last) !== '\n';
}

/** A line that was cut short does not spoil the next. */
export function appendLine(path: string, line: string): void {
  try {
    const file = openSync(path, 'a+');
    try {
      appendFileSync(file, `${endsMidLine(file) ? '\n' : ''}${line}\n`);
    } finally {
      closeSync(file);
    }
  } catch (error) {
    throw cannotWrite(path, error);
  }
}
