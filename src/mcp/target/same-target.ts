import { existsSync, realpathSync } from 'node:fs';
import { basename, delimiter, resolve } from 'node:path';
import { isFile } from '../../base/files.js';
import { canonicalJson, type JsonObject } from '../../base/json.js';
import { type StdioTarget, sampleTarget, type Target, type UrlTarget } from './target.js';

/** A word that names a file stands for that file, however the way to it is written. */
const placeOf = (word: string, folder = '.'): string =>
  word !== '' && existsSync(resolve(folder, word)) ? realpathSync(resolve(folder, word)) : word;

/** Links are not followed: the `python` of two virtual environments is one file, and two programs. */
function programOf(command: string, folder: string, path = process.env.PATH ?? ''): string {
  if (basename(command) !== command) return resolve(folder, command);
  const places = path.split(delimiter).map((entry) => resolve(folder, entry, command));
  return places.find(isFile) ?? command;
}

function stdioAspects(target: StdioTarget): JsonObject {
  const { cwd = '.', env = {} } = target;
  const isSample = target.command === 'mcp-assay' && target.args?.[0] === 'sample';
  const args = isSample ? [...(sampleTarget().args ?? []), ...(target.args ?? []).slice(1)] : (target.args ?? []);
  const program = programOf(isSample ? process.execPath : target.command, cwd, env.PATH);
  return { command: [program, ...args.map((word) => placeOf(word, cwd))], folder: placeOf('.', cwd), variables: env };
}

function urlAspects({ url, headers = {}, oauth }: UrlTarget): JsonObject {
  const address = new URL(url);
  address.hash = '';
  address.pathname = address.pathname.replace(/\/$/, '');
  address.searchParams.sort();
  return {
    address: address.href,
    headers: Object.fromEntries(Object.entries(headers).map(([name, value]) => [name.toLowerCase(), value])),
    login: oauth && [oauth.clientId ?? null, oauth.issuer ?? null],
  };
}

function aspectsOf(target: Target): JsonObject {
  if (target.kind === 'file') return { path: placeOf(target.path) };
  return target.kind === 'url' ? urlAspects(target) : stdioAspects(target);
}

/**
 * The first thing in which two targets differ, such as "variables", or `null` if they reach the same server. A variable
 * or a header counts, since it may be all that tells a test database from the real one.
 */
export function targetDifference(one: Target, other: Target): string | null {
  const [a, b] = [aspectsOf(one), aspectsOf(other)];
  return Object.keys(a).find((aspect) => canonicalJson(a[aspect]) !== canonicalJson(b[aspect])) ?? null;
}
