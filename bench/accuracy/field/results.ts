import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { isHeldOut } from './catalogue.js';
import { CACHE } from './paths.js';
import type { FieldServer, Report, RunRecord } from './types.js';

export interface Result {
  report: Report;
  record: RunRecord;
}

/** Held-out reports lie apart, so that a search of the others does not show them. */
export const resultFolder = (reports: string, server: FieldServer, run: string): string =>
  join(CACHE, 'reports', reports, isHeldOut(server) ? 'held-out' : 'in-view', server.name, run);

function readJson<T>(path: string): T | undefined {
  return existsSync(path) ? JSON.parse(readFileSync(path, 'utf8')) : undefined;
}

/** A grader that crashed leaves a record and no report, and what it did to the data still counts. */
export const readResult = (folder: string): Partial<Result> => ({
  report: readJson(join(folder, 'report.json')),
  record: readJson(join(folder, 'run.json')),
});
