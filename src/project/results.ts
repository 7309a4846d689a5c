import { existsSync } from 'node:fs';
import { messageOf } from '../base/errors.js';
import { unique } from '../base/lists.js';
import { folderOf, keepOutOfGit, statePath } from '../base/state-folder.js';
import { appendLine, writeAtomically } from '../base/write.js';
import type { Evidence } from '../grade/evidence/types.js';
import type { Report } from '../grade/score/types.js';
import type { ResultKind, StoredResult, TrendPoint } from './result-types.js';

export const resultPath = (folder: string, kind: ResultKind): string => statePath(folder, 'latest', `${kind}.json`);
export const trendPath = (folder: string): string => statePath(folder, 'trend.jsonl');

/**
 * Keeps a result as the latest of its kind, in the project of this config. A folder that cannot be written to is no
 * reason to fail a run. `warn` is told if an earlier result stays in its place.
 */
export function keepResult(
  configPath: string | undefined,
  report: Report,
  evidence: Evidence,
  warn: (line: string) => void,
  only?: ResultKind,
): void {
  const folder = folderOf(configPath);
  const at = new Date().toISOString();
  const kind = only ?? (evidence.calls ? 'test' : 'lint');
  const { grade, score, quality, server, metrics } = report;
  const point: TrendPoint = {
    format: 1,
    at,
    kind,
    server: server.name,
    grade,
    score,
    quality,
    modelTokens: metrics.modelTokens,
  };
  const paths = unique<ResultKind>([kind, evidence.apps ? 'apps' : kind]).map((one) => resultPath(folder, one));
  try {
    keepOutOfGit(folder);
    const text = JSON.stringify({ format: 1, at, report, evidence } satisfies StoredResult);
    for (const path of paths) writeAtomically(path, text, false);
    appendLine(trendPath(folder), JSON.stringify(point));
  } catch (error) {
    if (paths.some(existsSync)) warn(`${messageOf(error)} The scorecard and the studio may show an earlier result.`);
  }
}
