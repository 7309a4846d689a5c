import { existsSync, mkdirSync, mkdtempSync, readdirSync, renameSync, rmSync } from 'node:fs';
import { homedir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { codeOf } from '../../base/errors.js';
import { cannotWrite } from '../../base/write.js';

const CACHE_VARIABLE = 'MCP_ASSAY_CACHE';
const RENAME_TRIES = process.platform === 'win32' ? 40 : 1;
const RENAME_PAUSE_MS = 250;

/** The apps take over a gigabyte together, so all of a user's projects share them. */
export function cacheFolder(...parts: string[]): string {
  const { [CACHE_VARIABLE]: chosen, XDG_CACHE_HOME, LOCALAPPDATA } = process.env;
  return resolve(chosen || join(XDG_CACHE_HOME || LOCALAPPDATA || join(homedir(), '.cache'), 'mcp-assay'), ...parts);
}

/** The finished entries of a folder of the cache. */
export function entriesOf(folder: string): string[] {
  return existsSync(folder) ? readdirSync(folder).filter((name) => !name.startsWith('.')) : [];
}

/** Windows renames no folder with an open file in it, and a virus scanner opens each new program. */
async function moveIntoPlace(draft: string, folder: string): Promise<void> {
  for (let tries = 1; !existsSync(folder); tries++) {
    try {
      renameSync(draft, folder);
    } catch (error) {
      if (tries === RENAME_TRIES || !['EPERM', 'EACCES', 'EBUSY'].includes(codeOf(error) ?? '')) throw error;
      await sleep(RENAME_PAUSE_MS);
    }
  }
}

/** Fills a folder under another name and then renames it, so that a kill or a second run never leaves half of one. */
export async function fillOnce(folder: string, fill: (draft: string) => Promise<void>): Promise<void> {
  if (existsSync(folder)) return;
  let draft: string;
  try {
    mkdirSync(dirname(folder), { recursive: true });
    draft = mkdtempSync(join(dirname(folder), '.draft-'));
  } catch (error) {
    throw cannotWrite(dirname(folder), error, `Set ${CACHE_VARIABLE} to a folder that you can write to.`);
  }
  const discard = (): void => rmSync(draft, { recursive: true, force: true, maxRetries: 3 });
  process.once('exit', discard);
  try {
    await fill(draft);
    await moveIntoPlace(draft, folder);
  } catch (error) {
    if (!existsSync(folder)) throw error;
  } finally {
    process.off('exit', discard);
    discard();
  }
}
