import { type Dirent, existsSync, readdirSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { unique } from './lists.js';

const MAX_ENTRIES = 2000;

function entriesOf(folder: string): Dirent[] {
  try {
    return readdirSync(folder, { withFileTypes: true });
  } catch {
    return [];
  }
}

/** The shallowest come first, up to a limit. Links are not followed. */
export function filesUnder(roots: string[], isWanted: (name: string) => boolean): string[] {
  const [folders, files]: [string[], string[]] = [[...roots], []];
  for (const folder of folders) {
    for (const entry of entriesOf(folder)) {
      if (files.length + folders.length >= MAX_ENTRIES) return unique(files);
      if (!isWanted(entry.name)) continue;
      if (entry.isDirectory()) folders.push(join(folder, entry.name));
      else if (entry.isFile()) files.push(join(folder, entry.name));
    }
  }
  return unique(files);
}

/** The root of the git repository that a folder is in, or else the folder itself. */
export function repositoryRoot(start: string, folder: string = resolve(start)): string {
  if (existsSync(join(folder, '.git'))) return folder;
  return dirname(folder) === folder ? resolve(start) : repositoryRoot(start, dirname(folder));
}
