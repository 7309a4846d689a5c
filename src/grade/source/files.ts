import { existsSync, statSync } from 'node:fs';
import { homedir } from 'node:os';
import { basename, dirname, join, resolve, sep } from 'node:path';
import { isFile } from '../../base/files.js';
import { builtFile } from '../../base/package.js';
import { filesUnder } from '../../base/walk.js';
import { GENERATED_FOLDERS } from '../../lexicon/files.js';
import type { ServerTarget } from '../../mcp/target/target.js';

const MANIFESTS = ['package.json', 'pyproject.toml', 'go.mod', 'Cargo.toml', 'pom.xml'];
const SOURCE = /\.([cm]?[jt]s|tsx|py|go|rs|java|kt|cs|rb)$/;
const NOT_THE_SERVER =
  /^\.|^(tests?|__tests__|testdata|fixtures?|site-packages|coverage)$|[._](test|spec|d)\.\w+$|^test_/;
const LOCAL = /^(localhost|127\.[\d.]+|\[::1\])$/;
const MAX_BYTES = 2 ** 19;

const isProject = (folder: string): boolean =>
  (folder !== homedir() || folder === resolve('.')) && MANIFESTS.some((name) => existsSync(join(folder, name)));

function projectAround(folder: string): string | null {
  return isProject(folder) ? folder : dirname(folder) === folder ? null : projectAround(dirname(folder));
}

/** The folder that a server's source would be in, or `null` for one that is installed or remote. */
export function sourceFolderOf(target: ServerTarget): string | null {
  const cwd = resolve(target.cwd ?? '.');
  if (target.kind === 'stdio' && target.args?.[0] === builtFile('cli.cjs')) return null;
  if (target.kind === 'url')
    return LOCAL.test(new URL(target.url).hostname) && (target.start || isProject(cwd)) ? cwd : null;
  const script = [target.command, ...(target.args ?? [])]
    .map((word) => resolve(cwd, word))
    .find((path) => SOURCE.test(path) && isFile(path));
  if (script?.split(sep).some((name) => name === 'node_modules' || name === 'site-packages')) return null;
  if (script) return projectAround(dirname(script)) ?? dirname(script);
  return isProject(cwd) && !/^(npx|uvx|docker)$/.test(basename(target.command)) ? cwd : null;
}

/** The source files of a project, without its tests and its builds. The shallowest come first. */
export const sourceFilesIn = (folder: string): string[] =>
  filesUnder([folder], (name) => !NOT_THE_SERVER.test(name) && !GENERATED_FOLDERS.has(name)).filter(
    (path) => SOURCE.test(path) && (statSync(path, { throwIfNoEntry: false })?.size ?? Infinity) <= MAX_BYTES,
  );
