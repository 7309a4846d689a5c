import { readdirSync } from 'node:fs';
import { dirname, join, relative, resolve } from 'node:path';
import { UsageError } from '../../base/errors.js';
import { isWithin } from '../../base/files.js';
import { GENERATED_FOLDERS } from '../../lexicon/files.js';

/** The tests files directly in a folder. */
export const testsFilesIn = (folder: string): string[] =>
  readdirSync(folder)
    .filter((name) => /\.tests\.ya?ml$/.test(name))
    .map((name) => join(folder, name));

/** The tests files of the project in a folder. One under another project's config is that project's. */
export async function testsFilesOf(folder: string, patterns: string[] | undefined): Promise<string[]> {
  const { glob } = await import('tinyglobby');
  const ignore = [...GENERATED_FOLDERS].map((name) => `**/${name}/**`);
  const find = (wanted: string[]): Promise<string[]> => glob(wanted, { cwd: folder, ignore, deep: 5 });
  const found = await find(patterns ?? ['**/*.tests.{yaml,yml}', '*/**/mcp-assay.config.*']);
  if (patterns?.length && found.length === 0)
    throw new UsageError(
      'No file matches "tests" in the config.',
      'Correct its patterns, which are relative to the config.',
    );
  const others = found.filter((path) => path.includes('/mcp-assay.config.')).map(dirname);
  return found
    .filter((path) => !others.some((other) => isWithin(path, other)))
    .sort()
    .map((path) => relative('.', resolve(folder, path)));
}
