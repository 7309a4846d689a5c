import { existsSync, readdirSync, statSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { digestOf } from '../base/digest.js';
import { UsageError } from '../base/errors.js';
import { groupBy, sum, unique, uniqueBy } from '../base/lists.js';
import { didYouMean } from '../base/text.js';
import { concludeRun } from './run-evals.js';
import { outcomeOf } from './stats/summary.js';
import type { RunSummary } from './stats/types.js';
import type { Review } from './store/attempt.js';
import {
  isRun,
  loadRun,
  newRunDirectory,
  noteSpending,
  readManifest,
  readTranscript,
  requireNoRun,
  reviewsOf,
  saveAttempt,
  saveReviews,
  writeManifest,
} from './store/runs.js';
import type { RunManifest, StoredRun } from './store/types.js';

const SAMPLED_PASSES = 3;
const SEARCH_DEPTH = 4;

/** The attempts that a person should read: each failure that nobody has, and a few passes from different evals. */
export function reviewQueue({ attempts }: StoredRun): StoredRun['attempts'] {
  const unread = attempts.filter(({ reviews }) => reviews.length === 0);
  const passes = unread
    .filter(({ outcome }) => outcome === 'pass')
    .sort((a, b) => digestOf(a.id).localeCompare(digestOf(b.id)));
  return [
    ...unread.filter(({ outcome }) => outcome === 'fail'),
    ...unique([...uniqueBy(passes, (pass) => pass.eval), ...passes]).slice(0, SAMPLED_PASSES),
  ];
}

export function requireAttempt({ attempts, directory }: StoredRun, id: string): StoredRun['attempts'][number] {
  const attempt = attempts.find((one) => one.id === id);
  if (attempt) return attempt;
  throw new UsageError(
    `${directory} has no attempt ${id}.`,
    `${didYouMean(
      id,
      attempts.map((one) => one.id),
    )}review --list names them.`,
  );
}

/** Records a person's verdict on an attempt. The runner's own is kept beside it. */
export function reviewAttempt(directory: string, id: string, { outcome, reason }: Omit<Review, 'at'>): RunSummary {
  requireAttempt(loadRun(directory), id);
  if (reason.trim() === '') throw new UsageError('The reason is empty.', 'Say why, for whoever reads the run next.');
  saveReviews(directory, id, [
    ...reviewsOf(directory, id),
    { outcome, reason: reason.trim(), at: new Date().toISOString() },
  ]);
  return concludeRun(directory);
}

function runsUnder(path: string, depth: number): string[] {
  // An earlier merge may lie among the shards.
  if (isRun(path)) return depth === SEARCH_DEPTH || readManifest(path).selection !== null ? [path] : [];
  if (depth === 0 || !statSync(path, { throwIfNoEntry: false })?.isDirectory()) return [];
  return readdirSync(path)
    .sort()
    .flatMap((name) => runsUnder(join(path, name), depth - 1));
}

function requireOnePlan([first, ...others]: StoredRun[]): StoredRun {
  if (!first) throw new UsageError('No run is named.', 'Name the folders of the shards, or a folder that holds them.');
  const listings = ({ servers }: RunManifest, alias: string): string =>
    servers
      .flatMap((server) => (server.alias === alias ? server.listing : []))
      .sort()
      .join();
  const differenceOf = (a: RunManifest, b: RunManifest): string | null => {
    if (a.hash !== b.hash) return 'evals, cells, modes or gates';
    if (a.shards?.of !== b.shards?.of) return 'numbers of shards';
    return a.servers.some(({ alias }) => ![listings(a, alias), ''].includes(listings(b, alias)))
      ? 'listings of a server'
      : null;
  };
  // A shard that lacked a variable has not seen every server.
  const fullest = others.reduce(
    (most, run) => (run.manifest.servers.length > most.manifest.servers.length ? run : most),
    first,
  );
  for (const { manifest, directory } of [first, ...others]) {
    const differs = differenceOf(fullest.manifest, manifest);
    if (differs)
      throw new UsageError(
        `${fullest.directory} and ${directory} are of different plans: they have different ${differs}.`,
        'Merge only the shards of one run.',
      );
  }
  return fullest;
}

export interface MergeOptions {
  /** The folder for the merged run. By default a new one under `.mcp-assay/runs`. */
  out?: string;
  failUnder?: number;
  /** An earlier run to compare with. */
  since?: string;
}

/** Joins shards into one run. Each path is a run, or a folder with runs in it. */
export function mergeRuns(paths: string[], { out, failUnder, since }: MergeOptions = {}): RunSummary {
  const empty = paths.find((path) => runsUnder(path, SEARCH_DEPTH).length === 0);
  if (empty !== undefined)
    throw new UsageError(
      existsSync(empty) ? `${empty} holds no run.` : `${empty} does not exist.`,
      'Name the folders that eval --shard wrote.',
    );

  const runs = uniqueBy(
    paths.flatMap((path) => runsUnder(path, SEARCH_DEPTH)),
    (path) => resolve(path),
  ).map(loadRun);
  const { manifest } = requireOnePlan(runs);
  const directory = out ?? newRunDirectory('.');
  requireNoRun(directory, 'Name another folder.');
  writeMerged(directory, runs, { ...manifest, failUnder: failUnder ?? manifest.failUnder });
  return concludeRun(directory, since);
}

function writeMerged(directory: string, runs: StoredRun[], manifest: RunManifest): void {
  const copies = runs.flatMap((run) => run.attempts.map((attempt) => ({ attempt, from: run.directory })));
  // The first fair try counts. To take the best of several would lift the rate.
  const rank = ({ attempt }: (typeof copies)[number]): string =>
    `${Number(outcomeOf(attempt) === 'setup')} ${attempt.startedAt}`;
  for (const group of groupBy(copies, ({ attempt }) => attempt.id).values()) {
    const [first] = group.sort((a, b) => rank(a).localeCompare(rank(b)));
    const { reviews, ...attempt } = first.attempt;
    saveAttempt(directory, attempt, readTranscript(first.from, attempt.id));
    if (reviews.length > 0) saveReviews(directory, attempt.id, reviews);
  }
  const held = unique(runs.flatMap((run) => run.manifest.shards?.held ?? [])).sort((a, b) => a - b);
  writeManifest(directory, {
    ...manifest,
    startedAt: runs.map((run) => run.manifest.startedAt).sort()[0] ?? manifest.startedAt,
    shards: manifest.shards && held.length < manifest.shards.of ? { held, of: manifest.shards.of } : null,
    selection: null,
  });
  const spendings = runs.flatMap(({ spent }) => spent ?? []);
  if (spendings.length > 0) noteSpending(directory, sum(spendings));
}
