import type { ChildProcess, SpawnOptions } from 'node:child_process';
import { EventEmitter } from 'node:events';
import spawn from 'cross-spawn';
import { codeOf } from '../errors.js';

/** The code of a failure to start, when the command, arguments, variables or folder hold this character. */
export const NUL_CHARACTER = 'a NUL character';

/** Node reports some failures to start as an event and throws for others. Here all of them are events. */
export function startChild(command: string, args: string[], options: SpawnOptions): ChildProcess {
  try {
    return spawn(command, args, options);
  } catch (error) {
    // Node's own message would quote the value, which may be a secret.
    const code = /null bytes/.test(String(error)) ? NUL_CHARACTER : codeOf(error);
    const unborn = new EventEmitter();
    setImmediate(() => {
      unborn.emit('error', { code });
      unborn.emit('close');
    });
    return unborn as ChildProcess;
  }
}

export interface Exit {
  /** How it ended, as the rest of a sentence. */
  detail: string;
  /** The code of the error, if it could not be started at all. */
  startError?: string;
}

export function exitOf(child: ChildProcess): Promise<Exit> {
  return new Promise((resolve) => {
    child.on('error', (error) => {
      const startError = codeOf(error) ?? error.message;
      resolve({ detail: `could not be run (${startError})`, startError });
    });
    child.on('exit', (code, signal) =>
      resolve({ detail: signal ? `was killed by ${signal}` : `exited with code ${code}` }),
    );
  });
}
