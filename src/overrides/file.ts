import { existsSync } from 'node:fs';
import { dirname } from 'node:path';
import { checked } from '../base/checked.js';
import { UsageError } from '../base/errors.js';
import { readData, requireFormat } from '../base/files.js';
import { objectOr } from '../base/json.js';
import { exclusively } from '../base/lock.js';
import { writeJson } from '../base/write.js';
import type { ChosenOverrides, Overrides, Version } from '../mcp/overlay/types.js';
import { type OverridesFile, overridesFileSchema, type PublishedVersion } from './schemas.js';

export const OVERRIDES_FILE = 'mcp-assay.overrides.json';

export const noFile = (): OverridesFile => ({ format: 1, draft: null, published: [] });

export async function readOverridesFile(path: string = OVERRIDES_FILE): Promise<OverridesFile> {
  if (!existsSync(path)) return noFile();
  const data = await readData(path);
  requireFormat(objectOr(data).format, path);
  return checked(overridesFileSchema, data, path, 'overrides');
}

/** Reads, changes and writes the file while no other process can. */
export function updateOverridesFile(
  path: string,
  change: (file: OverridesFile) => OverridesFile,
): Promise<OverridesFile> {
  return exclusively(dirname(path), async () => {
    const changed = change(await readOverridesFile(path));
    writeJson(path, changed);
    return changed;
  });
}

export const servedVersion = ({ published }: OverridesFile): PublishedVersion | undefined =>
  published.findLast(({ rolledBack }) => !rolledBack);
export const publishedOf = (file: OverridesFile): Overrides | null => servedVersion(file)?.overrides ?? null;
export const draftOf = (file: OverridesFile): Overrides | null => file.draft ?? publishedOf(file);

/** The overrides to put on a target. Throws a `UsageError` if there are none. */
export async function loadOverrides(version: Version, path: string = OVERRIDES_FILE): Promise<ChosenOverrides> {
  const file = await readOverridesFile(path);
  const overrides = version === 'draft' ? draftOf(file) : publishedOf(file);
  if (overrides) return { version, overrides };
  throw new UsageError(
    version === 'draft' ? 'There is no draft.' : 'Nothing is published.',
    `Stage edits with mcp-assay fix${version === 'draft' ? '' : ', and then run publish'}.`,
  );
}
