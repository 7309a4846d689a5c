import { UsageError } from '../base/errors.js';
import { OVERRIDES_FILE, servedVersion, updateOverridesFile } from './file.js';
import { isSame } from './stage.js';
import type { Workbench } from './workbench.js';

const KEPT_VERSIONS = 10;

/** Makes the draft what `serve` gives agents, without asking. Resolves to the number of the new version. */
export async function publish(workbench: Workbench): Promise<number> {
  const number = (workbench.file.published.at(-1)?.number ?? 0) + 1;
  const saved = await updateOverridesFile(workbench.path, (current) => {
    if (!isSame(current, workbench.file))
      throw new UsageError(`${workbench.path} was changed meanwhile.`, 'Look at the new draft, and publish again.');
    const version = { number, at: new Date().toISOString(), overrides: workbench.draft };
    return { ...current, draft: null, published: [...current.published, version].slice(-KEPT_VERSIONS) };
  });
  Object.assign(workbench.file, saved);
  return number;
}

/**
 * Serves the version before the last again. Resolves to its number, or to `null` for the server as it is. With `from`, it
 * refuses unless that version is the one being served.
 */
export async function rollBack(path: string = OVERRIDES_FILE, from?: number): Promise<number | null> {
  const saved = await updateOverridesFile(path, (current) => {
    const last = servedVersion(current);
    if (!last) throw new UsageError('Nothing is published.', 'There is nothing to roll back.');
    if (from !== undefined && from !== last.number)
      throw new UsageError(
        `Version ${last.number} is being served, and not ${from}.`,
        'Look again before you roll back.',
      );
    const published = current.published.map((one) => (one === last ? { ...one, rolledBack: true } : one));
    if (published.every(({ rolledBack }) => rolledBack) && published[0]?.number !== 1)
      throw new UsageError(`Only the last ${KEPT_VERSIONS} versions are kept.`, 'Take an older one from git.');
    // Its edits are the draft again, unless there is a newer one.
    return { ...current, draft: current.draft ?? last.overrides, published };
  });
  return servedVersion(saved)?.number ?? null;
}
