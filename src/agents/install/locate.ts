import { AppError, UsageError } from '../../base/errors.js';
import { uniqueBy } from '../../base/lists.js';
import { didYouMean, listOf } from '../../base/text.js';
import type { AppHarness } from '../apps/harness.js';
import { APPS } from '../apps/index.js';
import { findOnPath, runToEnd } from '../sandbox/process.js';
import { inWorkspace } from '../sandbox/workspace.js';
import { APP_NAMES, APP_TITLES, type AppName } from '../specs/apps.js';
import { type AppCopy, cachedCopy, cachedVersions } from './install.js';
import { withoutShim } from './shim.js';

const VERSION_SECONDS = 30;

export interface AppChoice {
  harness: AppHarness;
  /** `null` for whichever copy is at hand. */
  version: string | null;
}

/** Takes an app's command for its name too. */
export function appNamed(typed: string): AppName {
  const name = APP_NAMES.find((one) => [one, APPS[one].command].includes(typed.toLowerCase()));
  if (name) return name;
  throw new UsageError(
    `There is no app named ${typed}.`,
    `${didYouMean(typed, APP_NAMES)}The apps are ${listOf(APP_NAMES, 5)}.`,
  );
}

export function parseChoice(text: string, install: boolean): AppChoice {
  const [name = '', version] = text.trim().split(/@(.*)/s);
  const harness = APPS[appNamed(name)];
  // Anything else could make npm fetch a URL or a folder.
  if (version !== undefined && !/^[\^~]?\w[\w.+-]*$/.test(version))
    throw new UsageError(`${text} does not end in a version.`, `Write it as ${harness.name}@${harness.testedVersion}.`);
  return { harness, version: version ?? (install ? harness.testedVersion : null) };
}

const isAtHand = (harness: AppHarness): boolean =>
  findOnPath(harness.command).length + cachedVersions(harness).length > 0;

/** The apps that were named, or else all that are at hand. With `install`, the versions that we test. */
export function chooseApps(named: string[] = [], install = false): AppChoice[] {
  const texts =
    named.length > 0
      ? named.flatMap((text) => text.split(','))
      : APP_NAMES.filter((name) => install || isAtHand(APPS[name]));
  if (texts.length === 0)
    throw new AppError(
      'No agent app was found on PATH or in the cache.',
      'Add --install to fetch all five (1.5 GB), or --install --app NAME for one.',
    );
  return uniqueBy(
    texts.map((text) => parseChoice(text, install)),
    ({ harness, version }) => `${harness.name}@${version}`,
  );
}

/** Throws an `AppError` if the app cannot be had. */
export async function locate(
  { harness, version }: AppChoice,
  onInstall: (version: string) => void = () => {},
): Promise<AppCopy> {
  const [program] = version === null ? findOnPath(harness.command) : [];
  if (program) {
    const words = withoutShim(program);
    const { stdout } = await inWorkspace(({ work, env }) =>
      runToEnd([...words, '--version'], VERSION_SECONDS, { cwd: work, env }),
    );
    return {
      harness,
      version: /\d+\.\d+\.\d+[\w.-]*/.exec(stdout)?.[0] ?? null,
      words,
      path: process.env.PATH ?? '',
    };
  }
  const wanted = version ?? cachedVersions(harness)[0];
  if (wanted) return cachedCopy(harness, wanted, onInstall);
  throw new AppError(
    `${APP_TITLES[harness.name]} was not found: there is no ${harness.command} on PATH.`,
    `Fetch it with mcp-assay apps --install --app ${harness.name}`,
  );
}
