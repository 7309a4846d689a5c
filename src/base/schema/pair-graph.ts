import TinyQueue from 'tinyqueue';
import type { JsonObject } from '../json.js';
import type { KeywordChange } from './keyword-changes.js';

/** Stands for wherever a pair is used, at the start of the paths inside it. */
const HERE = '\0';

/** What the differences in a pair come to, those behind its own `$ref`s included. */
export interface Gist {
  narrows: boolean;
  widens: boolean;
  differs: boolean;
  /** Whether a property is new at any depth. */
  adds: boolean;
  /** The new properties of the value itself. */
  added: string[];
}

interface Pair {
  /** In the order of discovery. */
  index: number;
  before: JsonObject;
  after: JsonObject;
  base: string;
  found: PairFinding[];
  gist: Gist;
  users: Set<Pair>;
}

/** A difference, or a link that stands for all those of a pair. */
export interface PairFinding extends KeywordChange {
  link?: Pair;
  /** The name of the property, when the difference is that it is new. */
  added?: string;
  /** The pair whose wording this is, when it is told from a place that uses the pair. */
  about?: Pair;
}

export const pathTo = (path: string, name: string): string => (path ? `${path}.${name}` : name);
export const differs = ({ link }: PairFinding): boolean => link?.gist.differs ?? true;
export const adds = ({ link, added }: PairFinding): boolean => link?.gist.adds ?? added !== undefined;

/** The properties that this makes new in the value at `path`. */
export function addedAt(path: string, { link, added, path: own }: PairFinding): string[] {
  if (link) return own === path ? link.gist.added : [];
  return added !== undefined && own === pathTo(path, added) ? [added] : [];
}

type Compare = (before: JsonObject, after: JsonObject, path: string) => PairFinding[];

/**
 * The pairs of definitions that two schemas set side by side. Definitions may refer to each other, so each pair is
 * taken to be unchanged at first, and those that use it are compared again whenever it turns out to be worse.
 */
export class PairGraph {
  private readonly pairs = new Map<JsonObject, Map<JsonObject, Pair[]>>();
  private count = 0;
  private current: Pair | undefined;
  private readonly waiting = new Set<Pair>();
  /** The latest first, so that what a pair uses is mostly settled before it is compared again. */
  private readonly queue = new TinyQueue<Pair>([], (a, b) => b.index - a.index);

  constructor(private readonly compare: Compare) {}

  link(before: JsonObject, after: JsonObject, path: string): PairFinding & { link: Pair } {
    const link = this.pairOf(before, after, path === '' ? '' : HERE);
    if (this.current) link.users.add(this.current);
    return { path, text: '', narrows: link.gist.narrows, widens: link.gist.widens, link };
  }

  /** Every difference once, at the place nearest to the root that has it. */
  differences(start: () => PairFinding[]): KeywordChange[] {
    start();
    for (this.current = this.queue.pop(); this.current; this.current = this.queue.pop()) this.settle(this.current);
    const told = new Map<string, KeywordChange>();
    const places = new Map<Pair | null, string>([[null, '']]);
    // A map visits what is added to it meanwhile.
    for (const [pair, place] of places) {
      for (const { link, about, added, ...one } of pair?.found ?? start()) {
        const path = pair?.base ? place + one.path.slice(HERE.length) : one.path;
        if (link && !places.has(link)) places.set(link, path);
        const key = JSON.stringify([
          this.idOf(about ?? pair),
          about ? '' : this.within(pair, one.path),
          one.text,
          one.narrows,
        ]);
        if (!link && !told.has(key)) told.set(key, { ...one, path });
      }
    }
    return [...told.values()];
  }

  /** The same for a pair as the root and as a part of itself. */
  private idOf(pair: Pair | null): number | undefined {
    return pair ? this.pairs.get(pair.before)?.get(pair.after)?.[0]?.index : undefined;
  }

  private within(pair: Pair | null, path: string): string {
    return pair?.base ? path.slice(HERE.length).replace(/^\./, '') : path;
  }

  private pairOf(before: JsonObject, after: JsonObject, base: string): Pair {
    const row = this.pairs.get(before) ?? new Map<JsonObject, Pair[]>();
    const twins = row.get(after) ?? [];
    const known = twins.find((pair) => pair.base === base);
    if (known) return known;
    const gist: Gist = { narrows: false, widens: false, differs: false, adds: false, added: [] };
    const pair: Pair = { index: this.count++, before, after, base, found: [], gist, users: new Set() };
    this.pairs.set(before, row.set(after, [...twins, pair]));
    this.schedule(pair);
    return pair;
  }

  private schedule(pair: Pair): void {
    if (!this.waiting.has(pair)) this.queue.push(pair);
    this.waiting.add(pair);
  }

  /** A gist only ever grows, which is why this ends. */
  private settle(pair: Pair): void {
    this.waiting.delete(pair);
    const { gist, base } = pair;
    const found = this.compare(pair.before, pair.after, base);
    pair.found = found;
    pair.gist = {
      narrows: gist.narrows || found.some((one) => one.narrows),
      widens: gist.widens || found.some((one) => one.widens),
      differs: gist.differs || found.some(differs),
      adds: gist.adds || found.some(adds),
      added: [...new Set([...gist.added, ...found.flatMap((one) => addedAt(base, one))])],
    };
    if (JSON.stringify(pair.gist) !== JSON.stringify(gist)) for (const user of pair.users) this.schedule(user);
  }
}
