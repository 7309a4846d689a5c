import { cpSync, existsSync, realpathSync } from 'node:fs';
import { basename, isAbsolute, join } from 'node:path';
import { AppError } from '../../base/errors.js';
import type { Endpoint } from '../apps/harness.js';
import { installOf } from '../sandbox/bubblewrap.js';
import type { Ending, Running } from '../sandbox/process.js';
import { type Door, plainDoor } from '../sandbox/sandbox.js';
import type { Stage } from './agent.js';
import { BRIDGE, offerServer } from './launch.js';

export interface Program {
  words: string[];
  /** The value of PATH to start it with. */
  path?: string;
}

export interface Staged {
  endpoints: Record<string, Endpoint>;
  start(program: Program, args: string[], env: Record<string, string>, piped?: boolean): Running;
}

export const SCRIPT = /\.([cm]?[jt]s|py)$/;

const portOf = (url: string): number => Number(new URL(url).port);

/** Puts the skills into the agent's home, and the servers where it can reach them. */
export async function stageFor(stage: Stage, skillFolder: string): Promise<Staged> {
  const { workspace, sandbox, gateway } = stage;
  for (const skill of stage.skills)
    cpSync(skill, join(workspace.home, skillFolder, basename(skill)), { recursive: true, dereference: true });
  const endpoints: Record<string, Endpoint> = {};
  const doors: Door[] = gateway ? [plainDoor(portOf(gateway.url))] : [];
  for (const [name, { proxy, transport }] of Object.entries(stage.servers)) {
    const { endpoint, address, close } = await offerServer(
      proxy,
      transport,
      workspace,
      sandbox.hasOwnSystem ? 'node' : undefined,
    );
    stage.defer(close);
    endpoints[name] = endpoint;
    doors.push(plainDoor(address));
  }
  return {
    endpoints,
    start({ words, path }, args, env, piped) {
      const programs = sandbox.hasOwnSystem
        ? []
        : words.filter((word, index) => isAbsolute(word) && (index === 0 || (SCRIPT.test(word) && existsSync(word))));
      // A link on PATH may lie in a folder that the sandbox hides.
      const real = words.map((word) => (sandbox.isolates && programs.includes(word) ? realpathSync(word) : word));
      const mounts = [BRIDGE, ...programs.flatMap(installOf)];
      return stage.start({
        words: [...real, ...args],
        env: { ...(path ? { PATH: path } : {}), ...env },
        mounts,
        doors,
        piped,
      });
    },
  };
}

export const brokeDown = (label: string, { detail, lastLines }: Ending): AppError =>
  new AppError(`${label} ${detail}.`, 'Check what it printed.', lastLines);
