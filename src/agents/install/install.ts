import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { delimiter, dirname, join } from 'node:path';
import { rsort, valid } from 'semver';
import { AppError } from '../../base/errors.js';
import { type JsonObject, objectOr, parseJson, stringOr } from '../../base/json.js';
import type { AppHarness } from '../apps/harness.js';
import { type Ending, runToEnd } from '../sandbox/process.js';
import { inWorkspace } from '../sandbox/workspace.js';
import { APP_TITLES } from '../specs/apps.js';
import { cacheFolder, entriesOf, fillOnce } from './cache.js';
import { findNode, installNode } from './node-runtime.js';
import { isNodeScript } from './shim.js';

const INSTALL_SECONDS = 1800;

/** A copy of an app that is ready to start. */
export interface AppCopy {
  harness: AppHarness;
  version: string | null;
  /** The command line that starts it. */
  words: string[];
  /** The value of PATH to start it with. */
  path: string;
}

const cacheFolderOf = ({ name }: AppHarness, ...parts: string[]): string => cacheFolder('apps', name, ...parts);
const packageIn = (folder: string, harness: AppHarness): string => join(folder, 'node_modules', harness.package);
const manifestIn = (folder: string): JsonObject =>
  objectOr(parseJson(readFileSync(join(folder, 'package.json'), 'utf8')));
const pathWith = (node: string): string => [dirname(node), process.env.PATH ?? ''].join(delimiter);

/** The versions in the cache, with the one that we test first, and then the newest. */
export function cachedVersions(harness: AppHarness): string[] {
  const versions = rsort(entriesOf(cacheFolderOf(harness)).filter((name) => valid(name)));
  return versions.sort((a, b) => Number(b === harness.testedVersion) - Number(a === harness.testedVersion));
}

function requireSuccess({ ok, detail, lastLines }: Ending, what: string): void {
  if (ok) return;
  const isUnknown = lastLines.some((line) => /ETARGET|E404|No match/.test(line));
  const cure = isUnknown ? 'Name a version that npm has.' : 'Check that npm is on PATH and can reach its registry.';
  throw new AppError(`${what} could not be installed: npm ${detail}.`, cure, isUnknown ? [] : lastLines);
}

/** Turns a tag or a range, such as `latest`, into the version that it stands for today. */
async function exactVersion(harness: AppHarness, wanted: string): Promise<string> {
  const exact = valid(wanted);
  if (exact) return exact;
  const spec = `${harness.package}@${wanted}`;
  const answer = await runToEnd(['npm', 'view', spec, 'version', '--json'], INSTALL_SECONDS);
  requireSuccess(answer, spec);
  const [newest] = rsort([parseJson(answer.stdout)].flat().flatMap((version) => valid(stringOr(version, '')) ?? []));
  if (!newest) throw new AppError(`npm has no ${spec}.`, 'Name a version that it has.');
  return newest;
}

async function nodeFor(manifest: JsonObject, harness: AppHarness): Promise<string> {
  const range = stringOr(objectOr(manifest.engines).node, '*');
  return (await findNode(range)) ?? installNode(range, APP_TITLES[harness.name]);
}

async function unpack(harness: AppHarness, version: string, draft: string): Promise<void> {
  const spec = `${harness.package}@${version}`;
  writeFileSync(join(draft, 'package.json'), '{"private":true}');
  const flags = [
    '--prefix',
    draft,
    '--ignore-scripts',
    '--include=optional',
    '--no-audit',
    '--no-fund',
    '--loglevel=error',
  ];
  requireSuccess(await runToEnd(['npm', 'install', spec, ...flags], INSTALL_SECONDS), spec);
  const folder = packageIn(draft, harness);
  const manifest = manifestIn(folder);
  const node = await nodeFor(manifest, harness);
  if (!objectOr(manifest.scripts).postinstall) return;
  // The app's own script puts its binary in place. Those of its dependencies are not run.
  const script = ['npm', 'run', 'postinstall', '--no-update-notifier'];
  const ending = await inWorkspace(({ env }) =>
    runToEnd(script, INSTALL_SECONDS, { cwd: folder, env: { ...env, PATH: pathWith(node) } }),
  );
  requireSuccess(ending, spec);
}

/** The cache's copy of that version, installed first if need be. */
export async function cachedCopy(
  harness: AppHarness,
  wanted: string,
  onInstall: (version: string) => void,
): Promise<AppCopy> {
  const version = await exactVersion(harness, wanted);
  await fillOnce(cacheFolderOf(harness, version), (draft) => {
    onInstall(version);
    return unpack(harness, version, draft);
  });
  const folder = packageIn(cacheFolderOf(harness, version), harness);
  const manifest = existsSync(join(folder, 'package.json')) ? manifestIn(folder) : {};
  const program = join(folder, stringOr(objectOr(manifest.bin)[harness.command] ?? manifest.bin, harness.command));
  if (!existsSync(program))
    throw new AppError(
      `${harness.package}@${version} in the cache has no ${harness.command} command.`,
      `Delete ${cacheFolderOf(harness, version)}, and try again.`,
    );
  if (!isNodeScript(program)) return { harness, version, words: [program], path: process.env.PATH ?? '' };
  const node = await nodeFor(manifest, harness);
  return { harness, version, words: [node, program], path: pathWith(node) };
}
