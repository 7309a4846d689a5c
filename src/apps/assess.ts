import { APP_NAMES } from '../agents/specs/apps.js';
import { UsageError } from '../base/errors.js';
import { judge, type LintOptions, test } from '../grade/assess.js';
import type { CallOptions } from '../grade/explore/call-plan.js';
import type { Report } from '../grade/score/types.js';
import { type Target, toTarget } from '../mcp/target/target.js';
import type { AppOptions } from './view-apps.js';

export interface AppsOptions
  extends LintOptions,
    AppOptions,
    Pick<CallOptions, 'args' | 'skip' | 'skipIfListed' | 'seed'> {}

export interface TestOptions extends LintOptions, CallOptions {
  /** Also show the server to agent apps: those at hand, or those that the options choose. */
  apps?: boolean | AppOptions;
}

export interface InstalledApp {
  app: (typeof APP_NAMES)[number];
  version: string | null;
  problem: Report['problem'];
}

/** Finds out what each agent app gives its model. Only read tools are called, and a saved listing needs no call. */
export async function apps(target: Target | string, options: AppsOptions = {}): Promise<Report> {
  const { args, skip, skipIfListed, seed, typed, tools }: CallOptions = options;
  if (options.apps?.length === 0)
    throw new UsageError('The list of apps is empty.', `Choose from ${APP_NAMES.join(', ')}.`);
  const { gatherWithApps } = await import('./gather.js');
  const calls = { args, skip, skipIfListed, seed, typed, tools };
  const evidence = await gatherWithApps(toTarget(target), { ...options, calls, toolFlag: '--show' }, options);
  options.onEvidence?.(evidence);
  return judge(evidence, options);
}

/** Lints a server, calls the tools that are safe or allowed, and grades it all. Saved evidence is graded again offline. */
export async function testWithApps(target: Target | string, options: TestOptions = {}): Promise<Report> {
  if (!options.apps) return test(target, options);
  const chosen = options.apps === true ? {} : options.apps;
  const { gatherWithApps } = await import('./gather.js');
  return test(target, options, (reached, gathering = {}) => gatherWithApps(reached, gathering, chosen));
}

/** Puts apps into the cache: those that are named, or else all five, at the versions that we test unless one is given. */
export async function installApps(options: Pick<AppsOptions, 'apps' | 'onProgress'> = {}): Promise<InstalledApp[]> {
  const { prepareApps } = await import('./view-apps.js');
  const prepared = await prepareApps({ apps: options.apps, install: true }, options.onProgress);
  return prepared.map((one) =>
    'copy' in one
      ? { app: one.copy.harness.name, version: one.copy.version, problem: null }
      : { app: one.app, version: one.version, problem: one.problem },
  );
}
