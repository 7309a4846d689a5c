import { statSync } from 'node:fs';
import { homedir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import { unique } from '../../../base/lists.js';
import { filesUnder } from '../../../base/walk.js';
import { GENERATED_FOLDERS, PRIVATE_FILE } from '../../../lexicon/files.js';
import type { StdioTarget } from '../../../mcp/target/target.js';

/** What a local server has around it. All paths are absolute. */
export interface WorkingFolder {
  /** Where it was started. */
  path: string;
  /** The folders on its command line, and then its own. Neither a home folder nor one above that is among them. */
  roots: string[];
  /** The files on its command line, but for its program. */
  named: string[];
  /** The files in the folders on its command line, or else in its own. The shallowest come first. */
  files: string[];
}

function kindOf(path: string): 'file' | 'folder' | null {
  try {
    return statSync(path).isDirectory() ? 'folder' : 'file';
  } catch {
    return null;
  }
}

const holdsHome = (folder: string): boolean =>
  folder === dirname(folder) || join(homedir(), '/').startsWith(join(folder, '/'));

export function workingFolderOf({ args = [], cwd = '.' }: StdioTarget): WorkingFolder {
  const path = resolve(cwd);
  const words = args.map((word) => word.replace(/^--?[\w-]+=/, '')).filter((word) => word !== '');
  const paths = words.map((word) => resolve(path, word));
  const roots = unique([...paths.filter((one) => kindOf(one) === 'folder'), path]).filter((one) => !holdsHome(one));
  const isData = (one: string): boolean =>
    kindOf(one) === 'file' &&
    !/\.([cm]?[jt]s|py|rb|jar)$/.test(one) &&
    !PRIVATE_FILE.test(one.slice(dirname(one).length + 1));
  let files: string[] | undefined;
  return {
    path,
    roots,
    named: paths.filter(isData),
    get files() {
      files ??= filesUnder(
        roots.length > 1 ? roots.filter((root) => root !== path) : roots,
        (name) => !PRIVATE_FILE.test(name) && !GENERATED_FOLDERS.has(name),
      );
      return files;
    },
  };
}
