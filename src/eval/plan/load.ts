import { statSync } from 'node:fs';
import { relative, resolve, sep } from 'node:path';
import { checked } from '../../base/checked.js';
import { digestOf } from '../../base/digest.js';
import { UsageError } from '../../base/errors.js';
import { readText } from '../../base/files.js';
import { unique } from '../../base/lists.js';
import { runModule } from '../../config/module.js';
import type { Config } from '../../config/schema.js';
import type { Overrides } from '../../mcp/overlay/types.js';
import { collectEvals } from '../authoring/evals.js';
import { provideMatchers } from '../authoring/expect.js';
import { evalOptionsSchema } from '../authoring/schemas.js';
import { loadJobs } from './jobs.js';
import type { EvalProject, LoadedEval, Selection } from './types.js';

const DEFAULT_INCLUDE = ['**/*.eval.{ts,mts,js,mjs}', '**/*.jobs.{yaml,yml,json}'];
const EVAL_FILE = /\.([cm]?[jt]s|ya?ml|json)$/i;

export interface FoundEval extends LoadedEval {
  /** From the project's folder. */
  file: string;
}

export const isEvalFile = (filter: string): boolean =>
  EVAL_FILE.test(filter) && (statSync(filter, { throwIfNoEntry: false })?.isFile() ?? false);

export const isCode = (path: string): boolean => /\.[cm]?[jt]s$/i.test(path);
export const fileIn = (folder: string, path: string): string => relative(folder, resolve(path)).replaceAll(sep, '/');
export const idOf = ({ file, titles }: Pick<FoundEval, 'file' | 'titles'>): string => [file, ...titles].join(' › ');

export async function includedFiles(folder: string, { include = DEFAULT_INCLUDE }: Config): Promise<string[]> {
  const { glob } = await import('tinyglobby');
  const paths = await glob(include, { cwd: folder, ignore: ['**/node_modules/**', '**/dist/**'], absolute: true });
  return paths.sort().map((path) => relative('.', path));
}

async function loadCode(path: string): Promise<LoadedEval[]> {
  provideMatchers((await import('../authoring/matchers.js')).expect);
  const declared = await collectEvals(() => runModule(path));
  return declared.map((one) => ({
    ...one,
    source: digestOf(readText(path)),
    options: checked(evalOptionsSchema, one.options, `${path} › ${one.titles.join(' › ')}`, 'evals'),
  }));
}

/** The evals in the files that the filters name, or else in all that the config includes. */
export async function loadEvals(
  project: EvalProject,
  { filters = [], mode }: Selection,
  overrides: Overrides | null,
): Promise<FoundEval[]> {
  const { folder, config } = project;
  const named = filters.filter(isEvalFile);
  const patterns = config.include ?? DEFAULT_INCLUDE;
  const isNamed = named.length > 0;
  const paths = isNamed ? unique(named.map((one) => relative('.', one))) : await includedFiles(folder, config);
  const found: FoundEval[] = [];
  for (const path of paths) {
    const file = fileIn(folder, path);
    const loaded = await (isCode(path) ? loadCode(path) : loadJobs(path, project, { mode, isNamed }, overrides));
    found.push(...loaded.map((one) => ({ ...one, file })));
  }
  if (found.length > 0) return found;
  const where =
    paths.length > 0
      ? `${paths.length === 1 ? 'The file declares' : 'The files declare'} no eval.`
      : `No file matches ${patterns.join(' or ')}.`;
  throw new UsageError(where, 'Write a first one with mcp-assay eval init TARGET.');
}
