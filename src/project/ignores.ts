import { existsSync } from 'node:fs';
import { dirname } from 'node:path';
import { UsageError } from '../base/errors.js';
import { readData } from '../base/files.js';
import { objectOr } from '../base/json.js';
import { exclusively } from '../base/lock.js';
import { didYouMean, listOf } from '../base/text.js';
import { writeAtomically } from '../base/write.js';
import type { Rule } from '../grade/rules/core/rule.js';
import type { Ignore } from '../grade/score/judge.js';

export const IGNORE_FILE = 'mcp-assay.ignore.json';

export async function readIgnores(path: string = IGNORE_FILE): Promise<Ignore[]> {
  if (!existsSync(path)) return [];
  const { ignored } = (await import('./ignore-schema.js')).checkIgnores(await readData(path), path);
  return Object.entries(ignored).map(([key, reason]) => ({ key, reason }));
}

async function writeIgnores(path: string, ignores: Ignore[]): Promise<void> {
  const others = existsSync(path) ? objectOr(await readData(path)) : {};
  const sorted = ignores.toSorted((a, b) => (a.key < b.key ? -1 : 1));
  const ignored = Object.fromEntries(sorted.map(({ key, reason }) => [key, reason]));
  writeAtomically(path, `${JSON.stringify({ ...others, format: 1, ignored }, null, 2)}\n`);
}

/** Dismisses the finding with this key in later runs. */
export async function ignore(
  key: string,
  reason: string,
  path: string = IGNORE_FILE,
  customRules: Rule[] = [],
): Promise<void> {
  const ids = [...(await import('../grade/rules/index.js')).RULES, ...customRules].map(({ id }) => id);
  const [rule = ''] = key.split(':');
  if (!ids.includes(rule) || !/^[\w/-]+(:(\*|@[\da-f]{8}|[\w.%,-]+))?$/.test(key)) {
    const suggestion = ids.includes(rule) ? '' : didYouMean(rule, ids);
    throw new UsageError(
      `${key} is not the key of a finding.`,
      `${suggestion}Each finding shows its key, and lint --tool NAME shows those of one tool.`,
    );
  }
  if (reason.trim() === '')
    throw new UsageError(
      'The reason is empty.',
      'Say why the finding does not apply, for whoever reads the file next.',
    );
  await exclusively(dirname(path), async () => {
    const others = (await readIgnores(path)).filter((entry) => entry.key !== key);
    await writeIgnores(path, [...others, { key, reason: reason.trim() }]);
  });
}

/** Brings back a finding that `ignore` dismissed. */
export function restore(key: string, path: string = IGNORE_FILE): Promise<void> {
  return exclusively(dirname(path), () => removeIgnore(key, path));
}

async function removeIgnore(key: string, path: string): Promise<void> {
  const ignores = await readIgnores(path);
  const keys = ignores.map((entry) => entry.key);
  if (!keys.includes(key)) {
    throw new UsageError(
      `${key} is not ignored.`,
      keys.length === 0 ? 'Nothing is.' : `${didYouMean(key, keys)}Ignored now: ${listOf(keys, 10)}.`,
    );
  }
  await writeIgnores(
    path,
    ignores.filter((entry) => entry.key !== key),
  );
}
