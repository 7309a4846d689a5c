import { join } from 'node:path';
import { folderOf } from '../base/state-folder.js';
import type { RunManifest } from '../eval/store/types.js';
import type { Evidence } from '../grade/evidence/types.js';
import { type JudgeOptions, reportOf } from '../grade/score/judge.js';
import { serverNameOf } from '../mcp/overlay/apply.js';
import type { Overrides } from '../mcp/overlay/types.js';
import { listingDigest } from '../mcp/protocol/listing-digest.js';
import { draftOf, OVERRIDES_FILE, readOverridesFile } from '../overrides/file.js';
import type { OverridesFile } from '../overrides/schemas.js';
import { overridesDigest, servedListing } from '../overrides/stage.js';
import { judgingOf } from './judging.js';
import { latestResult } from './read-results.js';
import type { ResultKind, StoredResult } from './result-types.js';

/** A project's latest results for one server, graded with today's budgets and ignores. */
export interface ProjectState {
  folder: string;
  judging: JudgeOptions;
  /** The latest result of any kind, which says what server the others must be of. */
  newest: StoredResult | null;
  test: StoredResult | null;
  apps: StoredResult | null;
  overridesFile: OverridesFile;
  draft: Overrides | null;
}

function latestResults(folder: string): Record<ResultKind | 'newest', StoredResult | null> {
  const [lint = null, test = null, apps = null] = (['lint', 'test', 'apps'] as const).map((kind) =>
    latestResult(folder, kind),
  );
  const [newest = null] = [test, apps, lint].filter((one) => one !== null).sort((a, b) => b.at.localeCompare(a.at));
  return { lint, test, apps, newest };
}

export const newestResult = (configPath?: string): StoredResult | null => latestResults(folderOf(configPath)).newest;

export const isSameListing = (one: StoredResult, other: StoredResult): boolean =>
  listingDigest(one.evidence.listing) === listingDigest(other.evidence.listing);

/** `apps` calls the read tools too, so it stands in for a `test` that is missing or saw an earlier listing. */
function calledIn(test: StoredResult | null, apps: StoredResult | null): StoredResult | null {
  if (!apps?.evidence.calls) return test;
  return test && (test.at >= apps.at || isSameListing(test, apps)) ? test : apps;
}

export async function openProject(configPath?: string): Promise<ProjectState> {
  const folder = folderOf(configPath);
  const judging = await judgingOf(configPath);
  const { lint, test, apps, newest } = latestResults(folder);
  const current = (result: StoredResult | null): StoredResult | null =>
    result && result.report.server.name === newest?.report.server.name
      ? { ...result, report: reportOf(result.evidence, judging) }
      : null;
  const overridesFile = await readOverridesFile(join(folder, OVERRIDES_FILE));
  const viewed = current(apps);
  return {
    folder,
    judging,
    newest,
    test: calledIn(current(test), viewed) ?? (viewed?.at === newest?.at ? viewed : (current(lint) ?? viewed)),
    apps: viewed,
    overridesFile,
    draft: draftOf(overridesFile),
  };
}

/** The digest of what agents would be served with the draft, as far as the latest result shows the server. */
export function currentListing({ newest, draft }: ProjectState): string | null {
  if (!newest) return null;
  const { evidence, report } = newest;
  return listingDigest(
    servedListing(
      evidence.overrides?.original ?? evidence.listing,
      draft?.server === report.server.name ? draft : null,
    ),
  );
}

/** Whether a command that was run without `--draft` needs it to see the edits. */
export const needsDraft = ({ listing, overrides }: Evidence, project: ProjectState): boolean =>
  overrides?.version !== 'draft' &&
  project.draft?.server === serverNameOf(listing) &&
  listingDigest(listing) !== currentListing(project);

/** Whether the draft, or the server as it was seen later, differs from what a run tested. */
export function isEditedSince(
  { servers, startedAt }: RunManifest,
  project: ProjectState,
  current = currentListing(project),
): boolean {
  const { newest, draft } = project;
  const overridden = servers.filter(({ name }) => draft && name === draft.server);
  if (
    overridden.some(({ overrides }) => overrides !== overridesDigest(draft)) ||
    (!draft && servers.some(({ overrides }) => overrides))
  )
    return true;
  const seenAgain = servers.filter(({ name }) => newest && newest.at > startedAt && name === newest.report.server.name);
  return seenAgain.length > 0 && seenAgain.every(({ listing }) => listing !== current);
}
