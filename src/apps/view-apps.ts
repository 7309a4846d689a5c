import { appNamed, chooseApps, locate } from '../agents/install/locate.js';
import { APP_TITLES } from '../agents/specs/apps.js';
import { AppError, problemOf, UsageError } from '../base/errors.js';
import type { Secrets } from '../base/secrets/secrets.js';
import type { AppView } from '../grade/evidence/app-views.js';
import { aliasFor } from '../grade/evidence/server-name.js';
import type { Call, Evidence } from '../grade/evidence/types.js';
import type { Progress } from '../mcp/client/connect.js';
import { toolsOf } from '../mcp/protocol/tool.js';
import type { Upstream } from '../mcp/proxy/link.js';
import { readOnly } from '../mcp/proxy/policy.js';
import { savedUpstream } from '../mcp/proxy/upstream.js';
import { replaysOf } from './replays.js';
import type { AppUnderTest } from './run-app.js';
import type { SearchJob } from './search.js';
import { searchThrough } from './search.js';
import { baselineOf, unmeasured, viewThrough } from './view.js';

export interface AppOptions {
  /** `NAME` for the copy on PATH, or `NAME@VERSION` for one that is installed into the cache. By default, all at hand. */
  apps?: string[];
  /** Take the versions that we test, and install those that the cache lacks. */
  install?: boolean;
  /** By app, the name of the model to ask for. Some apps present tools differently to each. */
  models?: Record<string, string>;
  /** Sent through each app's own search for tools, to see where the tool of each ranks. */
  jobs?: SearchJob[];
}

/** An app that is ready to run, or the view of one that could not be had. */
export type Prepared = AppUnderTest | AppView;

export interface ServerAccess {
  upstream: Upstream;
  secrets: Secrets;
  timeoutSeconds: number;
  /** With their real arguments. */
  calls: Call[];
}

type OnProgress = (progress: Progress) => void;

function asAppError(error: unknown): AppError {
  if (error instanceof AppError) return error;
  throw error;
}

/** Finds or installs the apps. */
export async function prepareApps(
  { apps, install, models = {} }: AppOptions,
  onProgress?: OnProgress,
): Promise<Prepared[]> {
  const modelOf = new Map(Object.entries(models).map(([app, model]) => [appNamed(app), model]));
  const choices = chooseApps(apps, install);
  for (const name of modelOf.keys()) {
    if (!choices.some(({ harness }) => harness.name === name))
      throw new UsageError(`A model is given for ${name}, which is not among the apps to run.`, `Add --app ${name}.`);
  }
  const prepared: Prepared[] = [];
  for (const choice of choices) {
    const { name } = choice.harness;
    const onInstall = (version: string): void =>
      onProgress?.({ stage: 'installing', app: `${APP_TITLES[name]} ${version}` });
    const copy = await locate(choice, onInstall).catch(asAppError);
    prepared.push(
      copy instanceof AppError
        ? { ...unmeasured(name, choice.version), problem: problemOf(copy) }
        : { copy, model: modelOf.get(name) },
    );
  }
  return prepared;
}

/** Shows the server to each app in turn, since two copies of a server may not get along. */
export async function viewApps(
  prepared: Prepared[],
  evidence: Evidence,
  source: ServerAccess,
  jobs: SearchJob[] = [],
  onProgress?: OnProgress,
): Promise<AppView[]> {
  const { upstream, secrets, timeoutSeconds, calls } = source;
  const tools = toolsOf(evidence.listing);
  const { transport } = evidence.source;
  const server = {
    alias: aliasFor(evidence),
    transport: transport === 'file' ? ('stdio' as const) : transport,
    proxy: { upstream, timeoutSeconds, policy: readOnly(), conceal: secrets, hideRoots: true },
    tools,
    replays: replaysOf(calls, tools, evidence.protocol?.breakdowns.map(({ after }) => after) ?? []),
  };
  const saved = { ...server, proxy: { upstream: savedUpstream(evidence), timeoutSeconds } };
  const listedJobs = secrets.maskAll(jobs).filter((job) => tools.some(({ name }) => name === job.tool));
  // The runs with no server need no turn, so they go on beside the others.
  let lane: Promise<number | AppError> = Promise.resolve(0);
  const baselines = prepared.map((app) => {
    if ('copy' in app) lane = lane.then(() => baselineOf(app).catch(asAppError));
    return lane;
  });
  const views: AppView[] = [];
  for (const [index, app] of prepared.entries()) {
    if ('copy' in app) onProgress?.({ stage: 'viewing', app: APP_TITLES[app.copy.harness.name] });
    const view = 'copy' in app ? await viewThrough(app, server, baselines[index] ?? lane) : app;
    if ('copy' in app && listedJobs.length > 0 && !view.problem && view.exposure && view.exposure !== 'upfront') {
      const search = await searchThrough(app, saved, listedJobs).catch(asAppError);
      if (search instanceof AppError) view.problem = problemOf(search);
      else if (search) view.search = search;
    }
    views.push(view);
  }
  return views.map((view) => masked(view, secrets));
}

/** Replies were masked on their way to the app. An app's own words may still repeat an argument. */
function masked(view: AppView, secrets: Secrets): AppView {
  const { problem, calls } = view;
  return {
    ...view,
    problem: problem && {
      ...problem,
      message: secrets.mask(problem.message),
      stderr: secrets.maskLines(problem.stderr),
    },
    calls: calls.map((call) => (call.reply ? call : { ...call, got: secrets.maskAll(call.got) })),
  };
}
