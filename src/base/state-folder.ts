import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { writeAtomically } from './write.js';

const STATE_FOLDER = '.mcp-assay';

/** A project's folder is the one with its config, or else this one. */
export const folderOf = (configPath: string | null | undefined): string => dirname(configPath ?? '.');

/** A path among the runs and results of the project in `folder`. */
export const statePath = (folder: string, ...parts: string[]): string => join(folder, STATE_FOLDER, ...parts);

/** Results hold what a server answered, which does not belong in a repository. */
export function keepOutOfGit(folder: string): void {
  if (!existsSync(statePath(folder, '.gitignore'))) writeAtomically(statePath(folder, '.gitignore'), '*\n');
}
