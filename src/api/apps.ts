import { UsageError } from '../base/errors.js';
import { APP_NAMES } from '../evidence/app-types.js';
import type { AppOptions } from '../gather/apps/index.js';
import type { CallOptions } from '../gather/call-plan.js';
import { gather } from '../gather/gather.js';
import type { Target } from '../mcp/target.js';
import type { Report } from '../score/types.js';
import { judge, type LintOptions, toTarget } from './assess.js';

export interface AppsOptions
  extends LintOptions,
    AppOptions,
    Pick<CallOptions, 'args' | 'skip' | 'skipIfListed' | 'seed'> {}

export interface InstalledApp {
  app: (typeof APP_NAMES)[number];
  version: string | null;
  problem: Report['problem'];
}

/** Finds out what each agent app gives its model. Only read tools are called, and a saved listing needs no call. */
export async function apps(target: Target | string, options: AppsOptions = {}): Promise<Report> {
  const { args, skip, skipIfListed, seed, typed }: CallOptions = options;
  if (options.apps?.length === 0)
    throw new UsageError('The list of apps is empty.', `Choose from ${APP_NAMES.join(', ')}.`);
  const evidence = await gather(toTarget(target), {
    ...options,
    calls: { args, skip, skipIfListed, seed, typed },
    apps: options,
    toolFlag: '--show',
  });
  options.onEvidence?.(evidence);
  return judge(evidence, options);
}

/** Puts apps into the cache: those that are named, or else all five, at the versions that we test unless one is given. */
export async function installApps(options: Pick<AppsOptions, 'apps' | 'onProgress'> = {}): Promise<InstalledApp[]> {
  const { prepareApps } = await import('../gather/apps/index.js');
  const prepared = await prepareApps({ apps: options.apps, install: true }, options.onProgress);
  return prepared.map((one) =>
    'copy' in one
      ? { app: one.copy.harness.name, version: one.copy.version, problem: null }
      : { app: one.app, version: one.version, problem: one.problem },
  );
}
