import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import spawn from 'cross-spawn';
import { AppError, type Problem, problemOf, UsageError } from '../base/errors.js';
import { exitOf } from '../base/process/child.js';
import { LOCAL_VARIABLES, readVariables } from '../base/variables.js';
import { APPS } from './apps/index.js';
import { BEARER_VARIABLES, KEY_VARIABLES } from './gateway/providers.js';
import { dockerfile } from './install/image.js';
import { locate } from './install/locate.js';
import { inWorkspace } from './sandbox/workspace.js';

export { dockerfile };

export interface Diagnosis {
  format: 1;
  /** `cure` says how to get what is not at hand. */
  checks: { kind: 'sandbox' | 'app' | 'key'; name: string; ok: boolean; detail: string; cure: string | null }[];
}

type DoctorCheck = Diagnosis['checks'][number];

const checkOf = (kind: DoctorCheck['kind'], name: string, found: Problem | string): DoctorCheck =>
  typeof found === 'string'
    ? { kind, name, ok: true, detail: found, cure: null }
    : { kind, name, ok: false, detail: found.message, cure: found.cure };

/** Says which sandboxes, apps and keys are at hand. It sends no key anywhere. */
export async function doctor(folder = '.'): Promise<Diagnosis> {
  const { DEFAULT_SANDBOX, sandboxOf } = await import('./sandbox/index.js');
  const variables = readVariables(folder);
  const sandboxes = (['bubblewrap', 'container', 'local'] as const).map(async (name) => {
    const note =
      name === 'local'
        ? 'no isolation; used only when you name it'
        : name === DEFAULT_SANDBOX
          ? 'the default'
          : 'ready';
    return checkOf('sandbox', name, (await sandboxOf(name).check()) ?? note);
  });
  const apps = Object.values(APPS).map(async (harness) => {
    const found = await locate({ harness, version: null }).then(
      ({ version }) =>
        `${version ?? 'an unknown version'}${version === harness.testedVersion ? '' : ` (we test ${harness.testedVersion})`}`,
      (error) => (error instanceof AppError ? problemOf(error) : Promise.reject(error)),
    );
    return checkOf('app', harness.name, found);
  });
  const tokens = [
    ...BEARER_VARIABLES,
    ...Object.values(APPS).flatMap(({ subscription }) => subscription?.variable ?? []),
  ];
  const keys = [...KEY_VARIABLES, ...tokens.filter((name) => variables[name])].map((name) => {
    const unset = { message: 'It is not set.', cure: `Set it in the environment or ${LOCAL_VARIABLES}.`, stderr: [] };
    return checkOf(
      'key',
      name,
      variables[name] ? `set in ${process.env[name] ? 'the environment' : LOCAL_VARIABLES}` : unset,
    );
  });
  return { format: 1, checks: [...(await Promise.all([...sandboxes, ...apps])), ...keys] };
}

/** Builds the container sandbox's image, with the engine's output on stderr. Resolves to its tag. */
export async function buildImage(options: { engine?: string; tag?: string } = {}): Promise<string> {
  const { DEFAULT_IMAGE, findEngine, NO_ENGINE } = await import('./sandbox/container.js');
  const { tag = DEFAULT_IMAGE } = options;
  const engine = findEngine(options.engine);
  if (!engine)
    throw new UsageError(
      options.engine ? `${options.engine} is not on PATH.` : NO_ENGINE.message,
      'Install an engine. On Linux, bubblewrap needs no image.',
    );
  return inWorkspace(async ({ work }) => {
    writeFileSync(join(work, 'Dockerfile'), dockerfile());
    const child = spawn(engine, ['build', '--tag', tag, work], { stdio: ['ignore', 2, 2] });
    const { detail } = await exitOf(child);
    if (child.exitCode !== 0)
      throw new AppError(`The image could not be built: the engine ${detail}.`, 'See its output above.');
    return tag;
  });
}
