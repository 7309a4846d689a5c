import { join, resolve } from 'node:path';
import { folderOf } from '../base/state-folder.js';
import { loadConfig, loadRules } from '../config/load.js';
import type { Config } from '../config/schema.js';
import type { JudgeOptions } from '../grade/score/judge.js';
import { IGNORE_FILE, readIgnores } from './ignores.js';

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
  return { budgets, profiles, listingMode, rules, customRules, ignores: await readIgnores(join(folder, IGNORE_FILE)) };
}
