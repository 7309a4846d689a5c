import { createHash } from 'node:crypto';
import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { satisfies } from 'semver';
import { AppError, messageOf } from '../../base/errors.js';
import { patientFetch } from '../../base/patient-fetch.js';
import { findOnPath, runToEnd } from '../sandbox/process.js';
import { cacheFolder, entriesOf, fillOnce } from './cache.js';

const WINDOWS = process.platform === 'win32';
const NODE_FILE = WINDOWS ? 'node.exe' : join('bin', 'node');
/** Git for Windows puts GNU tar on PATH, which reads no zip. */
const TAR = WINDOWS ? join(process.env.SYSTEMROOT ?? 'C:\\Windows', 'System32', 'tar.exe') : 'tar';
const INSTALL_SECONDS = 900;
const VERSION_SECONDS = 20;
/** Only even majors get long support. */
const MAJORS = [22, 24, 26, 28, 30];

/** A Node in `range`: this one, another on PATH, or one that was fetched before. */
export async function findNode(range: string): Promise<string | null> {
  if (satisfies(process.version, range)) return process.execPath;
  const fetched = entriesOf(cacheFolder('node')).map((major) => cacheFolder('node', major, 'node', NODE_FILE));
  for (const node of [...fetched, ...findOnPath('node')]) {
    if (satisfies((await runToEnd([node, '--version'], VERSION_SECONDS)).stdout.trim(), range)) return node;
  }
  return null;
}

async function run(words: string[]): Promise<void> {
  const { ok, detail, lastLines } = await runToEnd(words, INSTALL_SECONDS);
  if (!ok) throw new Error(`${words[0]} ${detail}: ${lastLines.at(-1) ?? ''}`);
}

async function download(url: string): Promise<Buffer> {
  const response = await patientFetch(url, { signal: AbortSignal.timeout(INSTALL_SECONDS * 1000) });
  if (!response.ok) throw new Error(`the download was answered with HTTP ${response.status}`);
  return Buffer.from(await response.arrayBuffer());
}

/** Node's own release, from the mirror that nvm and node-gyp would use. */
async function unpackRelease(major: number, draft: string): Promise<void> {
  const folder = `${(process.env.NODEJS_ORG_MIRROR || 'https://nodejs.org/dist').replace(/\/$/, '')}/latest-v${major}.x`;
  const ending = WINDOWS ? `win-${process.arch}\\.zip` : `${process.platform}-${process.arch}\\.tar\\.gz`;
  const sums = (await download(`${folder}/SHASUMS256.txt`)).toString();
  const [, sum, name] = new RegExp(`^(\\w{64}) +(node-v[\\d.]+-${ending})$`, 'm').exec(sums) ?? [];
  if (!name) throw new Error('there is no release for this system');
  const archive = await download(`${folder}/${name}`);
  if (createHash('sha256').update(archive).digest('hex') !== sum)
    throw new Error(`${name} does not match its checksum`);
  const [file, unpacked] = [join(draft, name), join(draft, 'node')];
  writeFileSync(file, archive);
  mkdirSync(unpacked);
  await run([TAR, '-xf', file, '-C', unpacked, '--strip-components=1']);
  rmSync(file);
}

/** Fetches a Node in `range` into the cache: conda-forge's build where there is a tool for that, or else the official one. */
export async function installNode(range: string, neededBy: string): Promise<string> {
  const major = MAJORS.find((one) => satisfies(`${one}.999.0`, range));
  const [conda] = process.env.NODEJS_ORG_MIRROR ? [] : ['micromamba', 'mamba', 'conda'].flatMap(findOnPath);
  try {
    if (major === undefined) throw new Error('no release that we know is in that range');
    await fillOnce(cacheFolder('node', String(major)), (draft) =>
      conda
        ? run([
            conda,
            'create',
            '--yes',
            '--quiet',
            '--prefix',
            join(draft, 'node'),
            '--override-channels',
            '--channel',
            'conda-forge',
            `nodejs=${major}`,
          ])
        : unpackRelease(major, draft),
    );
    const node = await findNode(range);
    if (!node) throw new Error(`the one in ${cacheFolder('node', String(major))} does not run, or is too old`);
    return node;
  } catch (error) {
    throw new AppError(
      `${neededBy} needs Node ${range}, which could not be fetched: ${messageOf(error)}.`,
      'Put such a Node on PATH.',
    );
  }
}
