import { randomUUID } from 'node:crypto';
import { VERSION } from '../../base/package.js';
import type { SandboxSpec } from '../specs/sandboxes.js';
import { findOnPath, runToEnd } from './process.js';
import type { Sandbox, SandboxJob } from './sandbox.js';
import { INSIDE, startTunnelled } from './tunnel.js';

export const DEFAULT_IMAGE = `mcp-assay:${VERSION}`;
export const NO_ENGINE = { message: 'Neither Docker nor Podman is on PATH.', cure: 'Install one of them.', stderr: [] };
const ENGINE_SECONDS = 30;

export const findEngine = (wanted?: string): string | undefined =>
  (wanted ? [wanted] : ['docker', 'podman']).flatMap(findOnPath)[0];

/** Quoted as CSV, which is how the engines read `--mount`. */
const bind = (path: string, ...options: string[]): string[] => [
  '--mount',
  [
    'type=bind',
    ...[`source=${path}`, `target=${path}`].map((field) => `"${field.replaceAll('"', '""')}"`),
    ...options,
  ].join(','),
];

/** Whoever runs in the container must be able to write to our folders. With a rootless engine, its root is us. */
function userFlags(info: string): string[] {
  if (/buildah|podman/i.test(info)) return /rootless: true/i.test(info) ? ['--userns', 'keep-id'] : [];
  return ['--user', /^\s*rootless\s*$/im.test(info) ? '0:0' : `${process.getuid?.()}:${process.getgid?.()}`];
}

/** By engine, what it said of itself when it was checked. */
const infos = new Map<string, string>();

function runWords(engine: string, image: string, name: string, { workspace, mounts }: SandboxJob): string[] {
  const user = [...userFlags(infos.get(engine) ?? ''), '--security-opt', 'label=disable'];
  return [
    ...[engine, 'run', '--rm', '--interactive', '--init', '--pull', 'never', '--name', name, '--log-driver', 'none'],
    ...['--network', 'none', '--read-only', '--cap-drop', 'ALL', '--security-opt', 'no-new-privileges', ...user],
    ...['/tmp', workspace.root].flatMap((folder) => ['--tmpfs', `${folder}:rw,exec,mode=1777`]),
    ...[INSIDE, ...mounts].flatMap((path) => bind(path, 'readonly')),
    ...workspace.folders.flatMap((folder) => bind(folder)),
    ...[image, 'node', INSIDE],
  ];
}

export function containerSandbox({ engine: wanted, image = DEFAULT_IMAGE }: Omit<SandboxSpec, 'use'>): Sandbox {
  const engine = findEngine(wanted);
  return {
    name: 'container',
    isolates: true,
    hasOwnSystem: true,
    async check() {
      if (process.platform === 'win32')
        return { message: 'The container sandbox needs POSIX paths.', cure: 'Run mcp-assay in WSL.', stderr: [] };
      if (!engine)
        return wanted
          ? { ...NO_ENGINE, message: `${wanted} is not on PATH.`, cure: 'Install it, or name another engine.' }
          : NO_ENGINE;
      const info = await runToEnd([engine, 'info'], ENGINE_SECONDS);
      infos.set(engine, info.stdout);
      if (!info.ok)
        return {
          message: 'The container engine does not answer.',
          cure: 'Start it.',
          stderr: info.lastLines.slice(-2),
        };
      const { ok } = await runToEnd([engine, 'image', 'inspect', image], ENGINE_SECONDS);
      return ok ? null : { message: `There is no image ${image}.`, cure: 'Run mcp-assay image build.', stderr: [] };
    },
    start(job) {
      const name = `mcp-assay-${randomUUID()}`;
      // The image has a PATH of its own.
      const running = startTunnelled(
        runWords(engine ?? 'docker', image, name, job),
        { ...job, env: { ...job.env, PATH: undefined } },
        process.env,
      );
      let isRunning = true;
      void running.ended.then(() => {
        isRunning = false;
      });
      return {
        ...running,
        async stop() {
          if (isRunning) await runToEnd([engine ?? 'docker', 'rm', '--force', name], ENGINE_SECONDS);
          return running.stop();
        },
      };
    },
  };
}
