import { existsSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';

function findRoot(folder: string): string {
  return existsSync(join(folder, 'package.json')) || dirname(folder) === folder ? folder : findRoot(dirname(folder));
}

/** Found by search, because this file runs both from the source tree and from the bundles. In CommonJS its URL is a path. */
const HERE = import.meta.url;
const PACKAGE_ROOT = findRoot(dirname(HERE.startsWith('file:') ? fileURLToPath(HERE) : HERE));

export const packageFile = (path: string): string => join(PACKAGE_ROOT, path);
export const builtFile = (name: string): string => join(PACKAGE_ROOT, 'dist', name);
export const VERSION: string = JSON.parse(readFileSync(join(PACKAGE_ROOT, 'package.json'), 'utf8')).version;
