import { stringOr, textOf } from '../../../base/json.js';
import { compareRanks, memoize, uniqueBy } from '../../../base/lists.js';
import { accepts } from '../../../base/schema/sample.js';
import { stemsOf } from '../../../base/words.js';
import { NAMES_WHAT, SYSTEM_SCOPE } from '../../../lexicon/inputs.js';
import { SIZE_FIELD } from '../../../lexicon/records.js';
import { ID_WORDS } from '../../../lexicon/roles.js';
import { subjectOf } from '../../../mcp/effects/verbs.js';
import type { Tool } from '../../../mcp/protocol/tool.js';
import { depthOf, type InputModel, wantsFolder } from '../../infer/model/inputs.js';
import type { Fact } from '../../infer/replies/facts.js';
import { type FactStore, PATHS, shelfOf, thingsOf } from './fact-store.js';

export interface FactMatch {
  value: string | number;
  fact: Fact;
  /** Unless it is merely `learned`, the value is beyond doubt a real ID of the right kind. */
  origin: 'listed' | 'parent' | 'learned';
  /** Whether it belongs to the same kind of thing as the input asks for. */
  related: boolean;
}

const MAX_MATCHES = 12;
const RELATED = 3;
const LABELS = ['name', 'title', 'code', 'login'];
const UNITS = ['k', 'm', 'g', 't'];

const cacheOf = memoize((_facts: FactStore) => new WeakMap<InputModel, { version: number; matches: FactMatch[] }>());

/** The facts that could fill an input, best first. Among scopes, the user's come before the system's, and the largest first. */
export function matchesFor(input: InputModel, tool: Tool, facts: FactStore): FactMatch[] {
  const cached = cacheOf(facts).get(input);
  if (cached?.version === facts.version) return cached.matches;
  const { slot } = input;
  const { shelves, rate } = raterOf(input, tool);
  const rated = facts.on(shelves).flatMap((fact) => {
    const { score, origin = 'learned' } = rate(fact);
    if (score === 0) return [];
    const isScope = input.depth !== null;
    const rank = [Number(score < RELATED), Number(isOfTheSystem(fact, isScope)), -score, isScope ? -sizeOf(fact) : 0];
    return { fact, score, origin, rank };
  });
  const matches: FactMatch[] = [];
  const ranked = rated.sort((a, b) => compareRanks(a.rank, b.rank));
  for (const { fact, score, origin } of uniqueBy(ranked, ({ fact }) => String(fact.value))) {
    const value = slot.type === 'string' ? String(fact.value) : Number(fact.value);
    if (!Number.isNaN(value) && accepts(slot, value)) matches.push({ value, fact, origin, related: score >= RELATED });
    if (matches.length === MAX_MATCHES) break;
  }
  cacheOf(facts).set(input, { version: facts.version, matches });
  return matches;
}

const PHRASE = /^[\p{L} ]+$/u;
const LONG_WORD = /(?<![\w-])\p{Lu}\p{Ll}{3,}(?![\w:-])/u;

/** What a search could find: the titles of records, those of its own kind first, or else a word from the line of one. */
export function searchWordsFor({ slot }: InputModel, tool: Tool, facts: FactStore): { value: string; fact: Fact }[] {
  const shelves = (thing?: string): string[] => ['name', 'title', 'subject'].map((word) => shelfOf(word, thing));
  const titlesOn = (names: string[]): { value: string; fact: Fact }[] =>
    facts
      .on(names)
      .flatMap((fact) => (!fact.entry && PHRASE.test(String(fact.value)) ? { value: String(fact.value), fact } : []));
  const inLines = facts.on([shelfOf('id', subjectOf(tool))]).flatMap((fact) => {
    const [value] = fact.record.startsWith('{') ? [] : (LONG_WORD.exec(fact.record) ?? []);
    return value ? { value, fact } : [];
  });
  const words = uniqueBy(
    [...titlesOn(shelves(subjectOf(tool))), ...inLines, ...titlesOn(shelves())],
    ({ value }) => value,
  );
  return words.slice(0, MAX_MATCHES).filter(({ value }) => accepts(slot, value));
}

const isOfTheSystem = ({ value, context }: Fact, isScope: boolean): boolean =>
  (isScope && SYSTEM_SCOPE.test(String(value))) ||
  Object.entries(context).some(([key, outer]) => depthOf(key) !== null && SYSTEM_SCOPE.test(textOf(outer)));

/** How much its record says that it holds, in whatever unit. */
function sizeOf({ fields }: Fact): number {
  const [, size] = Object.entries(fields).find(([name]) => SIZE_FIELD.test(stemsOf(name).join(' '))) ?? [];
  const [, number = 0, unit = ''] = /^([\d.]+) ?([kmgt]?)/i.exec(textOf(size).replaceAll(',', '')) ?? [];
  return (Number(number) || 0) * 1024 ** (UNITS.indexOf(unit.toLowerCase()) + 1);
}

interface Rater {
  shelves: string[];
  rate(fact: Fact): { score: number; origin?: FactMatch['origin'] };
}

function raterOf(input: InputModel, tool: Tool): Rater {
  switch (input.role) {
    case 'path':
      return pathRater(input, tool);
    case 'url':
      // An address on the web is never followed, whoever offers it.
      return {
        shelves: [shelfOf('uri')],
        rate: ({ value }) => ({ score: /^(https?|ftp|wss?):/i.test(String(value)) ? 0 : 2 }),
      };
    case 'id':
    case 'name':
    case 'email':
    case 'other':
      return keyRater(input, tool);
    default:
      return { shelves: [], rate: () => ({ score: 0 }) };
  }
}

function pathRater({ slot }: InputModel, tool: Tool): Rater {
  const wanted = wantsFolder(slot, tool) ? 'folder' : 'file';
  // A path of unknown kind will do if it is that of the same thing, as a note's is for `delete_note`.
  const ofUnknown = (owner: string[]): number => (owner.at(-1) === subjectOf(tool) ? RELATED : 2);
  const things = [subjectOf(tool), ...stemsOf(slot.name)];
  return {
    shelves: [PATHS],
    rate: ({ entry, owner, outsideTree }) => {
      if (outsideTree && !things.includes(owner.at(-1))) return { score: 0 };
      return { score: entry === wanted ? 4 : entry === 'unknown' ? ofUnknown(owner) : entry === 'folder' ? 1 : 0 };
    },
  };
}

function keyRater({ slot, role, thing }: InputModel, tool: Tool): Rater {
  const words = stemsOf(slot.name);
  const last = words.at(-1) ?? '';
  const subject = subjectOf(tool);
  // An input such as `from` says only in its description what it names.
  const [described] = stemsOf(NAMES_WHAT.exec(stringOr(slot.schema.description, ''))?.[1] ?? '');
  const things = [thing, described].filter((one) => one !== undefined);
  const kinds = [last, undefined, ...ID_WORDS, ...LABELS];
  const rate: Rater['rate'] = (fact) => {
    const { field, exact, value, outsideTree } = fact;
    if (outsideTree || (fact.entry && !thingsOf(fact).some((one) => things.includes(one)))) return { score: 0 };
    const kind = field.at(-1);
    const about = thingsOf(fact);
    const same = about.some((one) => things.includes(one));
    if (kind === last && (same || field.join() === words.join())) {
      const isReal = exact && about[0] === thing && (role === 'id' || role === 'name');
      const origin = !isReal ? 'learned' : thing === subject ? 'listed' : role === 'id' ? 'parent' : 'learned';
      return { score: same ? 6 : words.length > 1 || role === 'other' ? 5 : 2, origin };
    }
    if (role === 'email') return { score: 0 };
    if (role === 'other' && slot.type !== 'string') return { score: same && ID_WORDS.has(kind ?? '') ? 4 : 0 };
    if (kind === thing && typeof value === 'string') return { score: 3 };
    if (same && kinds.includes(kind)) {
      const alike = kind !== undefined && ID_WORDS.has(kind) === (role === 'id');
      const isWholeKey = exact && kind === undefined && role === 'id' && words.length === 1;
      return { score: alike ? 4 : 3, origin: isWholeKey && about[0] === last ? 'listed' : 'learned' };
    }
    // `user_id` says what it wants, so another thing's ID is no better than a made-up one.
    return { score: Number(role !== 'other' && (kind === undefined || (kind === last && words.length === 1))) };
  };
  const ofThings = things.flatMap((one) => kinds.map((kind) => shelfOf(kind, one)));
  return { shelves: [...ofThings, shelfOf(last), shelfOf(thing), shelfOf(undefined)], rate };
}
