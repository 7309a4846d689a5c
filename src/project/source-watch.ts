import { createHash } from 'node:crypto';
import { readFileSync, statSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { unique } from '../base/lists.js';
import { filesUnder } from '../base/walk.js';
import { GENERATED_FOLDERS } from '../lexicon/files.js';

const POLL_MS = 250;
/** A file that changes during this many runs in a row is written by the run. */
const GENERATED_AFTER_RUNS = 3;
/** Data files are left out, since the server may write them. */
const WATCHED =
  /\.([cm]?[jt]sx?|py|go|rs|java|kt|cs|rb|toml)$|\.tests\.ya?ml$|[\\/](mcp-assay\.(config\.\w+|ignore\.json)|package\.json|go\.mod)$/;

/** Notices changes to source files. It polls, which works alike on every system and in mounted folders. */
export class SourceWatch {
  private readonly known = new Map<string, { stamp: string; digest: string }>();
  private streaks = new Map<string, number>();

  /** `named` are watched wherever they lie, as a built script or a binary is. */
  constructor(
    private readonly folders: string[],
    private readonly named: string[],
  ) {
    this.changed();
  }

  /** Resolves to the files that have changed, once they hold still. A build during the last run is no change. */
  async next(): Promise<string[]> {
    const sources = new Set(this.sources());
    const during = this.changed().filter((path) => sources.has(path) || !this.named.includes(path));
    this.streaks = new Map(during.map((path) => [path, (this.streaks.get(path) ?? 0) + 1]));
    let changed = during.filter((path) => (this.streaks.get(path) ?? 0) < GENERATED_AFTER_RUNS);
    for (;;) {
      await sleep(POLL_MS);
      const more = this.changed();
      if (more.length === 0 && changed.length > 0) return changed;
      changed = unique([...changed, ...more]);
    }
  }

  private sources(): string[] {
    return filesUnder(this.folders, (name) => !name.startsWith('.') && !GENERATED_FOLDERS.has(name)).filter((path) =>
      WATCHED.test(path),
    );
  }

  private changed(): string[] {
    return unique([...this.sources(), ...this.named, ...this.known.keys()]).filter((path) => {
      const before = this.known.get(path);
      const now = this.stateOf(path);
      if (now) this.known.set(path, now);
      else this.known.delete(path);
      return before?.digest !== now?.digest;
    });
  }

  private stateOf(path: string): { stamp: string; digest: string } | undefined {
    try {
      const { mtimeMs, size } = statSync(path);
      const [stamp, before] = [`${mtimeMs} ${size}`, this.known.get(path)];
      return before?.stamp === stamp
        ? before
        : { stamp, digest: createHash('sha1').update(readFileSync(path)).digest('hex') };
    } catch {
      return undefined;
    }
  }
}
