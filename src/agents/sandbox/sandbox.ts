import { connect } from 'node:net';
import type { Duplex } from 'node:stream';
import type { Problem } from '../../base/errors.js';
import type { SandboxName } from '../specs/sandboxes.js';
import type { Running } from './process.js';
import type { Workspace } from './workspace.js';

/** A loopback port or a socket's path inside the sandbox, and what takes its connections outside. */
export interface Door {
  address: number | string;
  accept(connection: Duplex): void;
}

export interface SandboxJob {
  words: string[];
  env: NodeJS.ProcessEnv;
  workspace: Workspace;
  /** Files and folders that it may read, besides the system's. */
  mounts: string[];
  /** Its only ways out. */
  doors: Door[];
  /** Whether the caller talks to it on stdin and stdout. */
  piped?: boolean;
}

/** Where an agent or a server runs. */
export interface Sandbox {
  name: SandboxName;
  isolates: boolean;
  /** Whether it brings its own system, with Node and the apps on its PATH. */
  hasOwnSystem: boolean;
  /** Why it cannot be used here, or `null`. */
  check(): Promise<Problem | null>;
  start(job: SandboxJob): Running;
}

/** Joins two connections, and ends both when either breaks. */
export function splice(one: Duplex, other: Duplex): void {
  for (const [from, to] of [
    [one, other],
    [other, one],
  ] as const) {
    from.on('error', () => to.destroy());
    from.on('close', () => to.end());
    from.pipe(to);
  }
}

/** Leads to the same address outside. */
export const plainDoor = (address: Door['address']): Door => ({
  address,
  accept: (connection) =>
    splice(
      connection,
      connect({
        ...(typeof address === 'number' ? { host: '127.0.0.1', port: address, noDelay: true } : { path: address }),
        allowHalfOpen: true,
      }),
    ),
});
