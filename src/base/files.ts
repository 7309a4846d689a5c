import { readFileSync, statSync } from 'node:fs';
import { extname, isAbsolute, relative, sep } from 'node:path';
import { getBOMEncoding } from '@exodus/bytes/encoding-lite.js';
import { codeOf, messageOf, UsageError } from './errors.js';
import { isTooDeep, type Json, MAX_JSON_DEPTH, parseJson } from './json.js';

const MAX_FILE_BYTES = 256 * 2 ** 20;
const REASONS: Record<string, string> = {
  ENOENT: 'there is no such file',
  EISDIR: 'it is a folder',
  EACCES: 'permission was denied',
  ENOSPC: 'the disk is full',
  EDQUOT: 'the disk quota is used up',
  EFBIG: 'the file has reached its size limit',
};

export const reasonOf = (error: unknown): string => REASONS[codeOf(error) ?? ''] ?? messageOf(error);

/** Reads a user's text: UTF-8, or UTF-16 with a byte-order mark, with any line ending. */
export function readText(path: string): string {
  const text = read(path, true);
  // UTF-16 with no mark is valid UTF-8, with a NUL beside each letter.
  if (text.includes('\0')) throw notUtf8(path, 'It holds NUL bytes, so it may be UTF-16 with no byte-order mark.');
  return text.replace(/\r\n?/g, '\n');
}

/** Reads a file that mcp-assay wrote. A character that a kill cut short spoils only its own line. */
export const readOwnText = (path: string): string => read(path, false);

const notUtf8 = (path: string, guess: string): UsageError =>
  new UsageError(`${path} is not UTF-8. ${guess}`, 'Save it as UTF-8.');

function read(path: string, fatal: boolean): string {
  try {
    if (statSync(path).size > MAX_FILE_BYTES) throw new Error('it is larger than 256 MiB');
    const bytes = readFileSync(path);
    return new TextDecoder(getBOMEncoding(bytes) ?? 'utf-8', { fatal }).decode(bytes);
  } catch (error) {
    if (codeOf(error) === 'ERR_ENCODING_INVALID_ENCODED_DATA')
      throw notUtf8(path, 'It may be in an older encoding such as Windows-1252, or be cut inside a character.');
    throw new UsageError(`Cannot read ${path}: ${reasonOf(error)}.`, 'Check the path.');
  }
}

/** What comes along when text is copied from a web page or a chat. */
const PASTE_FAULTS: [RegExp, string][] = [
  [/^\s*```/, 'Remove the ``` lines around the text.'],
  [/(^|:)\u00a0/m, 'It has no-break spaces. Replace them with plain ones.'],
];

/** Reads YAML or TOML by the file's extension, and otherwise JSON, in which comments and trailing commas are fine. */
export async function readData(path: string): Promise<Json> {
  return parseData(readText(path), path);
}

/** For a text that has been read already, since a pipe can be read only once. */
export async function parseData(
  text: string,
  path: string,
  [format, parse]: Parser = PARSERS[extname(path).toLowerCase()] ?? ['JSON', parseLooseJson],
): Promise<Json> {
  if (text.trim() === '') throw new UsageError(`${path} is empty.`, 'Fill it in, or name another file.');
  try {
    const value = await parse(text);
    if (isTooDeep(value)) throw new Error(`it is nested more than ${MAX_JSON_DEPTH} levels deep`);
    return value as Json;
  } catch (error) {
    // Parsers append the offending lines, which may hold a secret.
    const reason = messageOf(error).split('\n')[0]?.replace(/:$/, '');
    const line = (error as { line?: number }).line;
    throw new UsageError(
      `${path} is not valid ${format}: ${reason}${line ? ` at line ${line}` : ''}.`,
      PASTE_FAULTS.find(([sign]) => sign.test(text))?.[1] ?? 'Fix the file.',
    );
  }
}

/** A number that would not print as it was written, such as 01234 or 1.10, is kept as text. It is likely an ID. */
async function parseYaml(text: string): Promise<unknown> {
  const { parseDocument, visit } = await import('yaml');
  const document = parseDocument(text, { merge: true });
  if (document.errors[0]) throw document.errors[0];
  visit(document, {
    Scalar(_, node) {
      if (typeof node.value === 'number' && String(node.value) !== node.source) node.value = node.source;
    },
  });
  return document.toJS();
}

type Parser = [format: string, parse: (text: string) => Promise<unknown>];
const PARSERS: Record<string, Parser> = {
  '.yaml': ['YAML', parseYaml],
  '.yml': ['YAML', parseYaml],
  '.toml': ['TOML', async (text) => (await import('smol-toml')).parse(text)],
};

async function parseLooseJson(text: string): Promise<unknown> {
  const strict = parseJson(text);
  if (strict !== undefined) return strict;
  const { parse, printParseErrorCode } = await import('jsonc-parser');
  const errors: Parameters<typeof parse>[1] = [];
  const value: unknown = parse(text, errors, { allowTrailingComma: true });
  const [problem] = errors;
  if (!problem) return value;
  const what = printParseErrorCode(problem.error).replace(/\B[A-Z]/g, ' $&');
  throw new Error(`${what.toLowerCase()} at line ${text.slice(0, problem.offset).split('\n').length}`);
}

/** Refuses a file that a later version wrote, which this one might misread. */
export function requireFormat(format: Json | undefined, path: string): void {
  if (Number(format) > 1)
    throw new UsageError(`${path} has format ${format}, and this version reads format 1.`, 'Upgrade mcp-assay.');
}

export function isFile(path: string): boolean {
  try {
    return statSync(path).isFile();
  } catch {
    return false;
  }
}

/** Whether `path` is `folder`, or lies under it. */
export function isWithin(path: string, folder: string): boolean {
  const way = relative(folder, path);
  return way.split(sep)[0] !== '..' && !isAbsolute(way);
}
