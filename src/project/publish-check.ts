import { UsageError } from '../base/errors.js';
import { ownValue } from '../base/json.js';
import { sum } from '../base/lists.js';
import { plural } from '../base/text.js';
import { summarize } from '../eval/stats/summary.js';
import { loadRun, readManifest, runDirectories } from '../eval/store/runs.js';
import type { Finding } from '../grade/score/types.js';
import type { Overrides } from '../mcp/overlay/types.js';
import { toolsOf } from '../mcp/protocol/tool.js';
import { publishedOf } from '../overrides/file.js';
import { overridesDigest, servedListing } from '../overrides/stage.js';
import type { Workbench } from '../overrides/workbench.js';
import { type Diff, diffLocks } from '../pin/diff.js';
import { lockOf } from '../pin/lock.js';

export interface PublishCheck {
  /** From what agents are served now to the draft. */
  diff: Diff;
  /** Why a person should be asked first, or `null`. */
  doubt: string | null;
}

function doubtAbout(digest: string | null, server: string | null, folder: string): string | null {
  const tested = (directory: string): boolean =>
    readManifest(directory).servers.some(({ overrides, name }) => overrides === digest && name === server);
  const directory = runDirectories(folder).findLast(tested);
  if (!directory) return 'No job has been run on this draft since it was edited.';
  const { cells, finished, planned } = summarize(loadRun(directory));
  const judged = cells.filter(({ role }) => role !== 'baseline');
  const failed = judged.reduce((count, { passed, total }) => count + total - passed, 0);
  if (failed > 0) return `${plural(failed, 'attempt')} failed in the last run of this draft.`;
  return finished < planned || judged.some(({ total }) => total === 0)
    ? 'The last run of this draft did not measure every cell.'
    : null;
}

/** Counted by rule, since a renamed tool keeps its old faults under a new key. */
function newError(workbench: Workbench, published: Overrides | null): string | null {
  const errorsOf = (overrides: Overrides | null): Finding[] =>
    workbench.lint(overrides).findings.filter(({ severity }) => severity === 'error');
  const [before, after] = [errorsOf(published), errorsOf(workbench.draft)];
  const count = (findings: Finding[], rule: string): number =>
    sum(findings.map((one) => (one.rule === rule ? one.places.length : 0)));
  const fresh = after.find(({ rule }) => count(after, rule) > count(before, rule));
  return fresh ? `The draft brings an error, ${fresh.key}: ${fresh.message}` : null;
}

/** What publishing the draft would change. Throws a `UsageError` if it cannot be published. */
export function checkPublish(workbench: Workbench, folder = '.'): PublishCheck {
  const { original, draft, file, stale, unpublished } = workbench;
  if (!unpublished) throw new UsageError('There is no draft to publish.', 'Stage edits with mcp-assay fix.');
  if (stale[0]) throw new UsageError(stale[0].message, 'Run mcp-assay fix, and keep or reset that override.');
  const published = publishedOf(file);
  const [before, after] = [lockOf(servedListing(original, published)), lockOf(servedListing(original, draft))];
  const nameIn = (overrides: Overrides | null, name: string): string => ownValue(overrides?.tools, name)?.name ?? name;
  const renames = new Map(toolsOf(original).map(({ name }) => [nameIn(published, name), nameIn(draft, name)]));
  return {
    diff: diffLocks(before, after, renames),
    doubt: newError(workbench, published) ?? doubtAbout(overridesDigest(draft), draft.server, folder),
  };
}
