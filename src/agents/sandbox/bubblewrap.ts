import { existsSync, lstatSync, readlinkSync, realpathSync } from 'node:fs';
import { homedir } from 'node:os';
import { basename, dirname, sep } from 'node:path';
import { isWithin } from '../../base/files.js';
import { unique } from '../../base/lists.js';
import { findOnPath, runToEnd } from './process.js';
import type { Sandbox, SandboxJob } from './sandbox.js';
import { INSIDE, startTunnelled } from './tunnel.js';

const SYSTEM = ['/usr', '/bin', '/sbin', '/lib', '/lib32', '/lib64', '/nix/store'];
/** The rest of /etc may hold the machine's own credentials. */
const SETTINGS = [
  'alternatives',
  'ld.so.cache',
  'passwd',
  'group',
  'nsswitch.conf',
  'hosts',
  'localtime',
  'os-release',
  'ssl/certs',
  'ssl/openssl.cnf',
  'pki/ca-trust',
  'pki/tls/certs',
];
const ISOLATION = ['--unshare-all', '--die-with-parent', '--new-session', '--cap-drop', 'ALL'];
const CHECK_SECONDS = 20;

const personalFolders = (): string[] =>
  [homedir(), process.cwd()]
    .filter((folder) => folder !== sep && existsSync(folder))
    .map((folder) => realpathSync(folder));

/** What a program needs in order to run: its packages, or the parts of its prefix that hold code. */
export function installOf(program: string): string[] {
  const real = realpathSync(program);
  const [packages] = /^.*\/node_modules(?=\/)/.exec(real) ?? [];
  const folder = dirname(real);
  if (packages) return [packages];
  // A prefix such as ~/.local is shared by all that the user has installed.
  const hasPrefix =
    basename(folder) === 'bin' &&
    basename(dirname(folder)) !== '.local' &&
    !personalFolders().some((own) => isWithin(own, dirname(folder)));
  return hasPrefix ? [folder, `${dirname(folder)}/lib`].filter(existsSync) : [real];
}

function systemFlags(): string[] {
  return [
    ...SYSTEM.filter(existsSync).flatMap((path) =>
      lstatSync(path).isSymbolicLink() ? ['--symlink', readlinkSync(path), path] : ['--ro-bind', path, path],
    ),
    ...SETTINGS.flatMap((name) => ['--ro-bind-try', `/etc/${name}`, `/etc/${name}`]),
    ...['--proc', '/proc', '--dev', '/dev', '--tmpfs', '/tmp'],
  ];
}

const inSystem = (path: string): boolean => SYSTEM.some((folder) => isWithin(path, folder));

function flagsFor({ workspace, mounts }: SandboxJob): string[] {
  // A home or a project under /usr would come in with the system.
  const covered = personalFolders().filter((folder) => inSystem(folder) && !SYSTEM.includes(folder));
  const readable = unique([...installOf(process.execPath), INSIDE, ...mounts])
    .filter((path) => !personalFolders().some((own) => isWithin(own, path)))
    .filter((path) => !inSystem(path) || covered.some((folder) => isWithin(path, folder)));
  return [
    ...ISOLATION,
    ...systemFlags(),
    ...[...covered, workspace.root].flatMap((folder) => ['--tmpfs', folder]),
    ...readable.flatMap((path) => ['--ro-bind', path, path]),
    ...workspace.folders.flatMap((folder) => ['--bind', folder, folder]),
    ...['--remount-ro', '/', '--chdir', workspace.work],
  ];
}

const program = (): string => findOnPath('bwrap')[0] ?? 'bwrap';

export const bubblewrapSandbox: Sandbox = {
  name: 'bubblewrap',
  isolates: true,
  hasOwnSystem: false,
  async check() {
    if (process.platform !== 'linux')
      return { message: 'bubblewrap runs on Linux only.', cure: 'Use the container sandbox.', stderr: [] };
    if (findOnPath('bwrap').length === 0)
      return { message: 'bubblewrap is not installed.', cure: 'Install it, as in apt install bubblewrap.', stderr: [] };
    const { ok, lastLines } = await runToEnd(
      [program(), ...ISOLATION, ...systemFlags(), '/bin/sh', '-c', ':'],
      CHECK_SECONDS,
    );
    const cure =
      'Allow unprivileged user namespaces. On Ubuntu 24.04 and later, give bwrap an AppArmor profile that does, or on a throw-away machine run: sudo sysctl --write kernel.apparmor_restrict_unprivileged_userns=0';
    return ok ? null : { message: 'bubblewrap cannot make a sandbox here.', cure, stderr: lastLines };
  },
  start: (job) => startTunnelled([program(), ...flagsFor(job), realpathSync(process.execPath), INSIDE], job, {}),
};
