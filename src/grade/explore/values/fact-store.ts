import type { Fact } from '../../infer/replies/facts.js';

/** More of one kind add no choice that would be tried, and would make a large server slow to match. */
const MAX_OF_A_KIND = 200;

export const PATHS = 'path';
/** The shelf of the facts in a field that ends in `word`, and that are about `thing` if one is given. */
export const shelfOf = (word: string | undefined, thing = ''): string => `${thing}/${word ?? ''}`;

/** What a fact may be about: the word before the last of its field, or else its owner and its record's kind. */
export const thingsOf = ({ field, owner, kinds }: Fact): string[] =>
  field.length > 1 ? field.slice(-2, -1) : [...owner.slice(-1), ...kinds];

/** The values that replies have held, by what they could be taken for. */
export class FactStore {
  /** Rises with each new fact. */
  version = 0;
  private readonly shelves = new Map<string, Map<string, Fact>>();

  constructor(facts: Fact[] = []) {
    this.add(facts);
  }

  add(facts: Fact[]): void {
    for (const fact of facts) {
      const word = fact.field.at(-1);
      const names = fact.entry ? [PATHS] : [];
      for (const name of [...names, shelfOf(word), ...thingsOf(fact).map((thing) => shelfOf(word, thing))]) {
        const shelf = this.shelves.get(name) ?? new Map<string, Fact>();
        const key = `${fact.from} ${fact.field} ${fact.value}`;
        if (shelf.size === MAX_OF_A_KIND || shelf.has(key)) continue;
        this.shelves.set(name, shelf.set(key, fact));
        this.version++;
      }
    }
  }

  on(shelves: string[]): Fact[] {
    return [...new Set(shelves.flatMap((name) => [...(this.shelves.get(name)?.values() ?? [])]))];
  }
}
