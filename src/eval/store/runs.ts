import { randomUUID } from 'node:crypto';
import { existsSync, readdirSync } from 'node:fs';
import { basename, join } from 'node:path';
import type * as z from 'zod';
import { checkedLines, checkedStored } from '../../base/checked.js';
import { UsageError } from '../../base/errors.js';
import { readOwnText } from '../../base/files.js';
import { parseJson } from '../../base/json.js';
import { sum } from '../../base/lists.js';
import { keepOutOfGit, statePath } from '../../base/state-folder.js';
import { printableJson } from '../../base/text.js';
import { appendLine, writeAtomically, writeJson } from '../../base/write.js';
import {
  type Attempt,
  attemptSchema,
  eventSchema,
  type Review,
  reviewsSchema,
  type TranscriptEvent,
} from './attempt.js';
import { manifestSchema, type RunManifest, type StoredRun } from './types.js';

const MANIFEST = 'run.json';
const LEDGER = 'spent.txt';

export const transcriptPath = (directory: string, id: string): string => join(directory, 'attempts', `${id}.jsonl`);
const reviewsPath = (directory: string, id: string): string => join(directory, 'reviews', `${id}.json`);
const namesIn = (folder: string): string[] => (existsSync(folder) ? readdirSync(folder).sort() : []);

const readStored = <T>(path: string, schema: z.ZodType<T>): T =>
  checkedStored(schema, parseJson(readOwnText(path)), path, 'Restore it, or delete it and run eval --resume.');

/** A folder for a run that starts now. The names sort by time. */
export function newRunDirectory(folder: string): string {
  keepOutOfGit(folder);
  return statePath(folder, 'runs', `${new Date().toISOString().replace(/[-:.]/g, '')}-${randomUUID().slice(0, 4)}`);
}

/** The project's runs, the latest last. */
export function runDirectories(folder: string): string[] {
  return namesIn(statePath(folder, 'runs'))
    .map((name) => statePath(folder, 'runs', name))
    .filter(isRun);
}

export const isRun = (directory: string): boolean => existsSync(join(directory, MANIFEST));

export function requireNoRun(directory: string, cure: string): void {
  if (isRun(directory)) throw new UsageError(`${directory} holds a run already.`, cure);
}

/** The run with this path or name, or else the latest. */
export function findRun(folder: string, wanted?: string): string {
  if (wanted !== undefined && isRun(wanted)) return wanted;
  const found = runDirectories(folder).findLast((directory) => wanted === undefined || basename(directory) === wanted);
  if (found) return found;
  if (wanted === undefined) throw new UsageError('There is no run yet.', 'Make one with mcp-assay eval.');
  throw new UsageError(
    `${wanted} is not a run.`,
    `Name a folder with a ${MANIFEST}, as under ${statePath(folder, 'runs')}.`,
  );
}

export const writeManifest = (directory: string, manifest: RunManifest): void =>
  writeJson(join(directory, MANIFEST), manifest);
export const readManifest = (directory: string): RunManifest => readStored(join(directory, MANIFEST), manifestSchema);

/** The record is written last. An attempt without one was cut short, and is made again. */
export function saveAttempt(directory: string, attempt: Attempt, events: TranscriptEvent[]): void {
  writeAtomically(transcriptPath(directory, attempt.id), events.map((event) => `${printableJson(event)}\n`).join(''));
  writeJson(join(directory, 'attempts', `${attempt.id}.json`), attempt);
}

export const reviewsOf = (directory: string, id: string): Review[] =>
  existsSync(reviewsPath(directory, id)) ? readStored(reviewsPath(directory, id), reviewsSchema).reviews : [];

export const saveReviews = (directory: string, id: string, reviews: Review[]): void =>
  writeJson(reviewsPath(directory, id), { format: 1, reviews });

export function loadRun(directory: string): StoredRun {
  const attempts = namesIn(join(directory, 'attempts'))
    .filter((name) => name.endsWith('.json'))
    .map((name) => readStored(join(directory, 'attempts', name), attemptSchema));
  return {
    directory,
    manifest: readManifest(directory),
    spent: spentIn(directory),
    attempts: attempts.map((attempt) => ({ ...attempt, reviews: reviewsOf(directory, attempt.id) })),
  };
}

/** A line that was cut or damaged is left out. */
export function readTranscript(directory: string, id: string): TranscriptEvent[] {
  return checkedLines(eventSchema, transcriptPath(directory, id));
}

/** Each request's cost is noted as it comes, so that a budget also counts attempts that were cut short. */
export function noteSpending(directory: string, dollars: number): void {
  // With an exponent, a line that is cut short would read as a larger sum.
  appendLine(join(directory, LEDGER), dollars.toFixed(12));
}

export function spentIn(directory: string): number | null {
  const path = join(directory, LEDGER);
  return existsSync(path)
    ? sum(
        readOwnText(path)
          .split('\n')
          .map((line) => Number(line) || 0),
      )
    : null;
}
