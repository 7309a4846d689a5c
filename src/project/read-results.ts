import { existsSync } from 'node:fs';
import { checkedLines, checkedStored } from '../base/checked.js';
import { readOwnText, requireFormat } from '../base/files.js';
import { objectOr, parseJson } from '../base/json.js';
import { type ResultKind, resultSchema, type StoredResult, type TrendPoint, trendPointSchema } from './result-types.js';
import { resultPath, trendPath } from './results.js';

/** `null` too for one that was cut short, since the next run replaces it. */
export function latestResult(folder: string, kind: ResultKind): StoredResult | null {
  const path = resultPath(folder, kind);
  const data = objectOr(existsSync(path) ? parseJson(readOwnText(path)) : null);
  requireFormat(data.format, path);
  return data.report && data.evidence
    ? checkedStored(resultSchema, data, path, `Delete it, or run ${kind} again.`)
    : null;
}

export const readTrend = (folder: string): TrendPoint[] =>
  existsSync(trendPath(folder)) ? checkedLines(trendPointSchema, trendPath(folder)) : [];
