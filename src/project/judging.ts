import { join, resolve } from 'node:path';
import { folderOf } from '../base/state-folder.js';
import { loadConfig, loadRules } from '../config/load.js';
import type { Config } from '../config/schema.js';
import type { Ignore, JudgeOptions } from '../grade/score/judge.js';
import { IGNORE_FILE, readIgnores } from './ignores.js';

async function ignoresIn(folder: string): Promise<Ignore[]> {
  const ignores = await readIgnores(join(folder, IGNORE_FILE));
  if (ignores.length === 0) return ignores;
  const [{ draftOf, OVERRIDES_FILE, publishedOf, readOverridesFile }, { followIgnores }] = await Promise.all([
    import('../overrides/file.js'),
    import('../overrides/follow-ignores.js'),
  ]);
  // A mistake in that file is for the commands that use it to report.
  const file = await readOverridesFile(join(folder, OVERRIDES_FILE)).catch(() => null);
  const [draft, published] = (file ? [draftOf(file), publishedOf(file)] : []).map(
    (overrides) => overrides && followIgnores(ignores, overrides),
  );
  return ignores.map((one, at) => ({
    ...one,
    aliasesUnder: { draft: draft?.[at]?.aliases, published: published?.[at]?.aliases },
  }));
}

/** How the project with this config wants evidence judged. `config` is its contents, if they have been read. */
export async function judgingOf(configPath?: string, config?: Config): Promise<JudgeOptions> {
  const settings = config ?? (await loadConfig(configPath)).config;
  const { budgets, profiles, listingMode, rules, customRules: entries } = settings;
  const folder = folderOf(configPath);
  const customRules = [];
  for (const entry of entries ?? [])
    customRules.push(...(typeof entry === 'string' ? await loadRules(resolve(folder, entry)) : [entry]));
  // A mistyped ID should not cost a run of the server.
  if (rules || entries) (await import('../grade/rules/configure.js')).allRules({ rules, customRules });
  return { budgets, profiles, listingMode, rules, customRules, ignores: await ignoresIn(folder) };
}
