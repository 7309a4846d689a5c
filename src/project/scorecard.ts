import { canonicalJson } from '../base/json.js';
import { listOf } from '../base/text.js';
import { isEvalFile } from '../eval/plan/load.js';
import type { Selection } from '../eval/plan/types.js';
import { summarize } from '../eval/stats/summary.js';
import type { CellSummary, RunSummary } from '../eval/stats/types.js';
import { cellKey } from '../eval/stats/types.js';
import { findRun, loadRun, readManifest, runDirectories } from '../eval/store/runs.js';
import type { RunManifest, StoredRun } from '../eval/store/types.js';
import type { Report } from '../grade/score/types.js';
import { listingDigest } from '../mcp/protocol/listing-digest.js';
import { metricRows } from './metric-rows.js';
import { joinedFindings, measuredCells, type Scorecard } from './metrics.js';
import { currentListing, isEditedSince, isSameListing, needsDraft, openProject, type ProjectState } from './project.js';
import { readingsOf } from './readings.js';

export interface ScorecardOptions {
  /** The path of the project's config. By default the project is this folder. */
  config?: string;
  /** The run to join. By default the latest of the same server. */
  run?: string;
}

/** A word among its filters picks some of the jobs, as a rerun of the failed ones does. */
const isOfSomeJobs = ({ selection }: RunManifest): boolean =>
  ((selection as Selection | null)?.filters ?? []).some((filter) => !isEvalFile(filter));

function runOf({ folder, newest }: ProjectState, wanted: string | undefined, load: typeof loadRun): StoredRun | null {
  if (wanted !== undefined) return loadRun(findRun(folder, wanted));
  const isOfServer = (directory: string): boolean =>
    !newest || readManifest(directory).servers.some(({ name }) => name === newest.report.server.name);
  const directories = runDirectories(folder).filter(isOfServer).reverse();
  const summaries = new Map<string, RunSummary>();
  const latest = (test: (summary: RunSummary) => boolean): string | undefined =>
    directories.find((directory) => {
      const summary = summaries.get(directory) ?? summarize(load(directory));
      summaries.set(directory, summary);
      return test(summary);
    });
  // A trial with a script, or a run that was cut short, must not hide a whole one that measured a real agent.
  const isReal = ({ cells }: RunSummary): boolean => cells.some(({ scripted, total }) => !scripted && total > 0);
  const hasMeasured = ({ cells }: RunSummary): boolean => cells.some(({ total }) => total > 0);
  const isWhole = ({ finished, planned, directory }: RunSummary): boolean =>
    finished === planned && !isOfSomeJobs(readManifest(directory));
  const preferring = (test: typeof isReal): string | undefined =>
    latest((summary) => test(summary) && isWhole(summary)) ?? latest(test);
  const directory = preferring(isReal) ?? preferring(hasMeasured) ?? directories[0];
  return directory ? load(directory) : null;
}

/** Each cell as it was in the last run before this one that gave it the same jobs, and counted its tokens. */
function earlierCells(
  folder: string,
  { manifest }: StoredRun,
  cells: CellSummary[],
  load: typeof loadRun,
): Map<CellSummary, CellSummary> {
  const jobsOf = ({ evals, servers, shards }: RunManifest): string =>
    canonicalJson([evals.map(({ id }) => id), servers.map(({ name }) => name), shards]);
  const wanted = cells.filter(({ metrics }) => metrics.tokensPerTask !== null);
  const found = new Map<CellSummary, CellSummary>();
  for (const directory of runDirectories(folder).reverse()) {
    if (found.size === wanted.length) break;
    const other = readManifest(directory);
    if (other.startedAt >= manifest.startedAt || jobsOf(other) !== jobsOf(manifest)) continue;
    const { finished, planned, cells: before } = summarize(load(directory));
    for (const cell of finished === planned ? wanted : []) {
      const same = before.find((one) => cellKey(one) === cellKey(cell) && one.metrics.tokensPerTask !== null);
      if (same && !found.has(cell)) found.set(cell, same);
    }
  }
  return found;
}

const holdsBack = (apps: Report, test: Report): boolean =>
  apps.findings.some(({ measuredBy }) => measuredBy === 'apps') && (apps.score ?? 1) < (test.score ?? 0);

/** Each result has faults that the other cannot see, so the better of them must not hide the worse. */
export function gradedReport({ test, apps }: ProjectState): Report | undefined {
  const isWorse = test && apps && isSameListing(test, apps) && holdsBack(apps.report, test.report);
  return (isWorse ? apps : test)?.report;
}

export function scorecardOf(project: ProjectState, wanted?: string, load: typeof loadRun = loadRun): Scorecard {
  const { test, apps, folder } = project;
  const run = runOf(project, wanted, load);
  const summary = run && summarize(run);
  const cells = measuredCells(summary);
  const findings = joinedFindings(test?.report ?? null, apps?.report ?? null);
  const current = currentListing(project);
  const edited = [
    test && listingDigest(test.evidence.listing) !== current && (test.evidence.calls ? 'test' : 'lint'),
    apps && listingDigest(apps.evidence.listing) !== current && 'apps',
    run && isEditedSince(run.manifest, project, current) && 'eval',
  ].filter(Boolean);
  const hasEdits = [test, apps].some((result) => result && needsDraft(result.evidence, project));
  const {
    server = null,
    grade = null,
    score = null,
    quality = null,
    incomplete = null,
    coverage = null,
  } = gradedReport(project) ?? {};
  return {
    format: 1,
    server,
    grade,
    score,
    quality,
    incomplete,
    coverage,
    sources: { test: test?.at ?? null, apps: apps?.at ?? null, eval: run?.manifest.startedAt ?? null },
    notes: [
      ...(test?.report.unchecked ?? []).map(({ rule, reason }) => `The rule ${rule} could not be run: ${reason}`),
      ...(edited.length > 0
        ? [
            `The definitions have changed since the last ${listOf(edited as string[])}. ` +
              `Run ${edited.length > 1 ? 'those' : 'it'} again${hasEdits ? ', with --draft to include your edits' : ''}.`,
          ]
        : []),
      ...(summary && summary.finished < summary.planned
        ? [`The run is unfinished: ${summary.finished} of ${summary.planned} attempts were made.`]
        : []),
      ...(run && isOfSomeJobs(run.manifest) ? ['The run is of only some of the jobs.'] : []),
      ...(!run && runDirectories(folder).length > 0 ? ['The runs here are of another server, and are left out.'] : []),
    ],
    metrics: metricRows(
      test?.report ?? null,
      apps?.report ?? null,
      cells,
      run ? earlierCells(folder, run, cells, load) : new Map(),
    ),
    readings: readingsOf(cells, findings, apps?.report.apps ?? []),
    findings,
  };
}

/** Joins the latest `test`, `apps` and `eval` results into the 15 metrics. It touches no server. */
export async function scorecard({ config, run }: ScorecardOptions = {}): Promise<Scorecard> {
  return scorecardOf(await openProject(config), run);
}
