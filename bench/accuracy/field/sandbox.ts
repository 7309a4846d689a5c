import { spawn } from 'node:child_process';
import { closeSync, existsSync, mkdirSync, openSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { CACHE, CLI, HOME, REPOSITORY, SCRATCH } from './paths.js';
import type { Job, Patch } from './types.js';

const LIMIT_MINUTES = 15;

/** No network, and a process tree that ends with its first process. Not root, since Postgres refuses that. */
export const ISOLATED: string[] = [
  ...['--unshare-net', '--unshare-pid', '--unshare-ipc', '--unshare-user', '--uid', '1000', '--gid', '1000'],
  ...['--die-with-parent', '--ro-bind', '/', '/', '--dev', '/dev', '--proc', '/proc'],
];

function mounts(job: Job, passwd: string): string[] {
  // Any of these may lie under /tmp, which is about to be hidden.
  const readable = [REPOSITORY, dirname(dirname(CLI)), dirname(process.execPath), CACHE];
  const compiled = join(REPOSITORY, 'node_modules/.cache/jiti');
  return [
    // An empty /run hides the machine's own sockets.
    ...['--tmpfs', '/tmp', '--tmpfs', '/run', '--dir', HOME, '--ro-bind', passwd, '/etc/passwd'],
    ...readable.filter((path) => path !== '/' && path !== '/tmp').flatMap((path) => ['--ro-bind', path, path]),
    ...['--bind-try', compiled, compiled, '--bind', job.out, job.out],
  ];
}

/** Lays a copy over the installed file. The copy stays in `out`, to show what was run. */
function patchMounts({ file, text }: Patch, out: string): string[] {
  const copy = join(out, `patched-${basename(file)}`);
  writeFileSync(copy, text, { mode: statSync(file).mode });
  // Python could otherwise load what it compiled from the original.
  const compiled = join(dirname(file), '__pycache__');
  return ['--ro-bind', copy, file, ...(existsSync(compiled) ? ['--tmpfs', compiled] : [])];
}

/** Does a job in a new sandbox, of which only `job.out` and the log remain. */
export async function inSandbox(job: Job, log: string, patch?: Patch): Promise<void> {
  for (const folder of [job.out, dirname(log)]) mkdirSync(folder, { recursive: true });
  const passwd = join(job.out, 'passwd');
  writeFileSync(passwd, `shop:x:1000:1000::${HOME}:/bin/sh\n`);
  const env = {
    PATH: process.env.PATH,
    HOME,
    LANG: 'C.UTF-8',
    TZ: 'UTC',
    DOCKER_HOST: `unix://${SCRATCH}/no-docker.sock`,
    MCP_ASSAY_ACCURACY_CACHE: CACHE,
    MCP_ASSAY_ACCURACY_CLI: CLI,
  };
  const script = [join(REPOSITORY, 'node_modules/.bin/jiti'), join(REPOSITORY, 'bench/accuracy/field/inside.ts')];
  const patched = patch ? patchMounts(patch, job.out) : [];
  const command = [...ISOLATED, ...mounts(job, passwd), ...patched, process.execPath, ...script, JSON.stringify(job)];
  const output = openSync(log, 'w');
  try {
    const child = spawn('bwrap', command, {
      env,
      stdio: ['ignore', output, output],
      timeout: LIMIT_MINUTES * 60_000,
      killSignal: 'SIGKILL',
    });
    const code = await new Promise((resolve, reject) => child.on('exit', resolve).on('error', reject));
    if (code !== 0) throw new Error(`The sandbox ${code === null ? 'was stopped' : 'failed'}. See ${log}`);
  } finally {
    closeSync(output);
    rmSync(passwd);
  }
}
