import { existsSync } from 'node:fs';
import { stringify } from 'yaml';
import { UsageError } from '../../base/errors.js';
import { readData, requireFormat } from '../../base/files.js';
import { canonicalJson, isObject, type Json, objectOr } from '../../base/json.js';
import { excerpt } from '../../base/text.js';
import { writeAtomically } from '../../base/write.js';
import type { TestsSource } from './types.js';

const CONTEXT_LINES = 2;
const MAX_LINES = 12;

const linesOf = (value: Json): string[] =>
  (typeof value === 'string' ? value : stringify(value, { lineWidth: 0, sortMapEntries: true }).trimEnd()).split('\n');

/** The stretch from the first line that differs to the last. */
function diffOf(before: Json, after: Json): string[] {
  const [olds, news] = [linesOf(before), linesOf(after)];
  let [start, end] = [0, 0];
  while (start < olds.length && olds[start] === news[start]) start++;
  while (end < Math.min(olds.length, news.length) - start && olds.at(-1 - end) === news.at(-1 - end)) end++;
  const part = (sign: string, lines: string[]): string[] => [
    ...lines.slice(0, MAX_LINES).map((line) => `${sign} ${line.match(/^ */)?.[0]}${excerpt(line, 200)}`),
    ...(lines.length > MAX_LINES ? [`${sign} … ${lines.length - MAX_LINES} more lines`] : []),
  ];
  const [removed = [], added = []] = [olds, news].map((lines) => lines.slice(start, lines.length - end));
  const only = (lines: string[], others: string[]): string[] =>
    lines.length === others.length ? lines.filter((line, at) => line !== others[at]) : lines;
  return [
    ...part(' ', olds.slice(Math.max(0, start - CONTEXT_LINES), start)),
    ...part('-', only(removed, added)),
    ...part('+', only(added, removed)),
  ];
}

/** The snapshots of one tests file, which are kept beside it. */
export class Snapshots {
  /** The keys that this run has written. */
  readonly written = new Set<string>();
  private readonly used = new Set<string>();

  private constructor(
    readonly path: string,
    private readonly stored: Map<string, Json | undefined>,
    private readonly adds: boolean,
  ) {}

  static none(): Snapshots {
    return new Snapshots('', new Map(), false);
  }

  static async beside({ path: testsPath, isTrusted }: TestsSource): Promise<Snapshots> {
    const path = `${testsPath.replace(/\.(ya?ml|json)$/i, '')}.snap.yaml`;
    const { format, snapshots } = existsSync(path) ? objectOr(await readData(path)) : { format: 1, snapshots: {} };
    requireFormat(format, path);
    if (!isObject(snapshots)) throw new UsageError(`${path} holds no snapshots.`, 'Restore it, or delete it.');
    return new Snapshots(path, new Map(Object.entries(snapshots)), isTrusted && !process.env.CI);
  }

  /** Why a value is not its snapshot, or `null`. A new one is written, but not in CI, where nobody would see it, nor from another target. */
  check(key: string, value: Json, updates: boolean): { message: string; diff: string[] } | null {
    const before = this.stored.get(key);
    this.used.add(key);
    if (canonicalJson(before) === canonicalJson(value)) return null;
    if (updates || (before === undefined && this.adds)) {
      this.stored.set(key, value);
      this.written.add(key);
      return null;
    }
    return before === undefined
      ? { message: `has no snapshot in ${this.path}. Write it with --update-snapshots, and commit it.`, diff: [] }
      : {
          message: 'differs from its snapshot. If that is right, use --update-snapshots.',
          diff: diffOf(before, value),
        };
  }

  /** `prunes` drops those that no step has asked for. */
  save(prunes: boolean): void {
    const kept = [...this.stored].filter(([key]) => !prunes || this.used.has(key));
    if (this.written.size > 0 || kept.length < this.stored.size)
      writeAtomically(
        this.path,
        stringify({ format: 1, snapshots: Object.fromEntries(kept) }, { lineWidth: 0, aliasDuplicateObjects: false }),
      );
  }
}
