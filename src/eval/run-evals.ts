import { join } from 'node:path';
import { UsageError } from '../base/errors.js';
import { type Json, objectOr } from '../base/json.js';
import { withLock } from '../base/lock.js';
import { folderOf } from '../base/state-folder.js';
import { writeAtomically, writeJson } from '../base/write.js';
import { DEFAULT_TIMEOUT_SECONDS } from '../mcp/client/connect.js';
import { type Target, toTarget } from '../mcp/target/target.js';
import { formatRunMarkdown } from './formats/run-markdown.js';
import { forecastOf } from './plan/forecast.js';
import type { Suite } from './plan/plan.js';
import type { Selection } from './plan/types.js';
import { Budget } from './run/budget.js';
import type { RunEvent } from './run/runner.js';
import { summarize } from './stats/summary.js';
import type { RunSummary } from './stats/types.js';
import { findRun, isRun, loadRun, newRunDirectory, readManifest, requireNoRun, writeManifest } from './store/runs.js';
import { type Shard, type Slot, slotsOf } from './store/slots.js';
import type { Forecast, RunManifest, RunPlan } from './store/types.js';

const DEFAULT_CONCURRENCY = 4;
/** For a plan only. Money is never spent on a harness that nobody chose. */
const ASSUMED_HARNESS = 'claude-code';

export interface RunOptions extends Selection {
  /** Takes the place of the target of the jobs files and the config. */
  target?: Target | string;
  concurrency?: number;
  /** In US dollars. The run stops once it has spent this much. */
  maxCost?: number;
  /** The least pass rate, from 0 to 1, of each cell but the baselines. */
  failUnder?: number;
  shard?: Shard;
  /** The folder to store the run in. By default a new one under `.mcp-assay/runs`. */
  out?: string;
  /** Go on with this run, or with the latest. Attempts whose set-up failed are made again. */
  resume?: string | boolean;
  /** An earlier run to compare with. */
  since?: string;
  /** Stops the run, and keeps what has finished. */
  signal?: AbortSignal;
  onEvent?: (event: RunEvent) => void;
  /** @internal From now on, only `signal` stops the run cleanly. */
  onTeardownDue?: () => void;
}

const SELECTING = [
  'filters',
  'config',
  'harness',
  'baseUrl',
  'api',
  'apiKeyEnv',
  'modelHeaders',
  'prices',
  'runs',
  'mode',
  'sandbox',
  'attemptTimeout',
  'timeout',
  'version',
  'overrides',
] as const;

function selectionOf(options: RunOptions, stored: Json = null): Selection {
  const given = SELECTING.map((key) => [key, options[key]] as const).filter(
    ([, value]) => value !== undefined && [value].flat().length > 0,
  );
  return { ...objectOr(stored), ...Object.fromEntries(given) };
}

async function suiteOf(
  options: RunOptions,
  before: RunManifest | null,
  assumedHarness?: string,
): Promise<Suite & { concurrency: number; maxCost: number | null }> {
  // Loaded late, since the prices and Node's TLS come with them, and most users of the library run no eval.
  const { planSuite } = await import('./plan/plan.js');
  const { requireFeasible } = await import('./run/preflight.js');
  const suite = await planSuite(
    selectionOf(options, before?.selection),
    options.target === undefined ? undefined : toTarget(options.target),
    assumedHarness,
  );
  const { config } = suite.project;
  const maxCost = options.maxCost ?? before?.maxCost ?? config.maxCost ?? null;
  requireFeasible(suite, maxCost);
  // Attempts would see each other's data, or time out while they queue for one local model.
  const takesTurns = suite.evals.some(
    ({ steps, cells }) => steps || cells.some(({ agent }) => agent.provider?.isLocal),
  );
  const concurrency = options.concurrency ?? config.concurrency ?? (takesTurns ? 1 : DEFAULT_CONCURRENCY);
  return { ...suite, maxCost, concurrency };
}

/** With `out`, a job that a scheduler starts again goes on where it was, or begins if there is nothing yet. */
function resumedRun({ resume, out, config }: RunOptions): string | null {
  return !resume || (out !== undefined && resume === true && !isRun(out))
    ? null
    : findRun(folderOf(config), resume === true ? out : resume);
}

const shardsOf = ({ shard }: RunOptions, before: RunManifest | null): RunManifest['shards'] =>
  shard ? { held: [shard.index], of: shard.of } : (before?.shards ?? null);

function slotsLeft(plan: RunPlan, shards: RunManifest['shards'], resumed: string | null): Slot[] {
  const settled = (resumed === null ? [] : loadRun(resumed).attempts).filter(
    ({ outcome, reviews }) => outcome !== 'setup' || reviews.length > 0,
  );
  const done = new Set(settled.map(({ id }) => id));
  return slotsOf(plan, shards).filter(({ id }) => !done.has(id));
}

/** Says what `runEvals` would do. It starts no server and no agent. */
export async function planEvals(options: RunOptions = {}): Promise<Forecast> {
  const resumed = resumedRun(options);
  const before = resumed === null ? null : readManifest(resumed);
  const suite = await suiteOf(options, before, ASSUMED_HARNESS);
  const slots = slotsLeft(suite.plan, shardsOf(options, before), resumed);
  const forecast = await forecastOf(suite, suite.concurrency, slots);
  const isAssumed = suite.evals.some(
    (one) => !(suite.selection.harness ?? one.options.harness ?? suite.project.config.harness),
  );
  const warning = `No harness is chosen, so this plan assumes ${ASSUMED_HARNESS}. A run needs --harness, or harness in the config.`;
  return isAssumed ? { ...forecast, warnings: [warning, ...forecast.warnings] } : forecast;
}

/** Works a stored run's figures out again, and writes its `summary.md`. */
export function concludeRun(directory: string, since?: string): RunSummary {
  const summary = summarize(loadRun(directory), since === undefined ? undefined : loadRun(since));
  writeAtomically(join(directory, 'summary.md'), formatRunMarkdown(summary));
  return summary;
}

const RESUME_OR_MOVE = 'Add --resume to go on with it, or name another folder.';
const START_ANEW = 'Give the same flags and target as then, or start a new run without --resume.';

function requireSamePlan(
  before: RunManifest,
  now: Pick<RunManifest, 'hash' | 'shards' | 'targets'>,
  directory: string,
): void {
  if (before.hash !== now.hash)
    throw new UsageError(`The evals or their cells have changed since ${directory} began.`, START_ANEW);
  if (before.targets !== now.targets) throw new UsageError(`${directory} was run against another target.`, START_ANEW);
  if (JSON.stringify(before.shards) !== JSON.stringify(now.shards))
    throw new UsageError(
      `${directory} holds another share of the plan.`,
      'Give each shard a folder of its own with --out.',
    );
}

function requireSameListings(before: RunManifest, now: RunManifest, directory: string): void {
  const changed = now.servers.find(
    ({ alias, listing }) =>
      before.servers.some((old) => old.alias === alias) && !before.servers.some((old) => old.listing === listing),
  );
  if (changed)
    throw new UsageError(`The server ${changed.alias} lists other tools than when ${directory} began.`, START_ANEW);
}

/** Runs evals and jobs through real agents. With any harness but the fake one, this spends money. */
export async function runEvals(options: RunOptions = {}): Promise<RunSummary> {
  const { out, signal, onEvent = () => {} } = options;
  const folder = folderOf(options.config);
  const resumed = resumedRun(options);
  if (!resumed && out !== undefined) requireNoRun(out, RESUME_OR_MOVE);
  const before = resumed === null ? null : readManifest(resumed);
  const since =
    options.since === undefined ? undefined : findRun(folder, options.since === 'latest' ? undefined : options.since);
  const suite = await suiteOf(options, before);
  const { project, plan, selection, concurrency, maxCost } = suite;
  const { targetsDigest } = await import('./plan/plan.js');
  const { preflight } = await import('./run/preflight.js');
  const { prepareAgents, runSlots } = await import('./run/runner.js');
  const timeoutSeconds = selection.timeout ?? project.config.timeout ?? DEFAULT_TIMEOUT_SECONDS;
  const [shards, targets] = [shardsOf(options, before), targetsDigest(suite)];
  if (before && resumed) requireSamePlan(before, { hash: plan.hash, shards, targets }, resumed);
  if (suite.evals.some(({ steps }) => steps)) options.onTeardownDue?.();
  const { tested, broken } = await preflight(suite, timeoutSeconds, signal);
  const ready = await prepareAgents(suite, maxCost, onEvent);
  const manifest: RunManifest = {
    ...plan,
    kind: 'run',
    startedAt: before?.startedAt ?? new Date().toISOString(),
    shards,
    targets,
    maxCost,
    failUnder: options.failUnder ?? before?.failUnder ?? null,
    selection: selection as Json,
    servers: tested.map(([server]) => server),
  };
  const directory = resumed ?? out ?? newRunDirectory(folder);
  if (before) requireSameListings(before, manifest, directory);

  return withLock(directory, 'Wait for that run to end.', async (lost) => {
    // Another run may have come and gone while the servers were checked.
    if (!resumed) requireNoRun(directory, RESUME_OR_MOVE);
    writeManifest(directory, manifest);
    writeJson(join(directory, 'listings.json'), {
      format: 1,
      listings: Object.fromEntries(tested.map(([{ listing }, whole]) => [listing, whole])),
    });
    const budget = new Budget(maxCost, directory);
    const stop = (): void => budget.halt();
    const onExit = (): void => void concludeRun(directory, since);
    try {
      process.once('exit', onExit);
      signal?.addEventListener('abort', stop);
      lost.addEventListener('abort', () => budget.halt(lost.reason));
      if (signal?.aborted) stop();
      const [planned, slots] = [slotsOf(plan, shards).length, slotsLeft(plan, shards, directory)];
      onEvent({ type: 'begun', directory, planned, done: planned - slots.length });
      await runSlots(suite, { broken, ready, directory, slots, budget, concurrency, timeoutSeconds, onEvent });
      if (signal?.aborted && slotsLeft(plan, shards, directory).length > 0)
        writeManifest(directory, { ...manifest, cancelled: true });
      const summary = concludeRun(directory, since);
      if (budget.fault) throw budget.fault;
      return summary;
    } finally {
      signal?.removeEventListener('abort', stop);
      process.off('exit', onExit);
    }
  });
}
