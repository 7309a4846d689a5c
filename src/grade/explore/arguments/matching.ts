import { stringOr } from '../../../base/json.js';
import { uniqueBy } from '../../../base/lists.js';
import { accepts, type InputSlot } from '../../../base/schema/sample.js';
import { stemsOf } from '../../../base/words.js';
import { ID_WORDS, roleOf } from '../../../mcp/effects/roles.js';
import { subjectOf, wordingOf } from '../../../mcp/effects/verbs.js';
import type { Tool } from '../../../mcp/protocol/tool.js';
import type { Fact } from '../../infer/replies/facts.js';

export interface FactMatch {
  value: string | number;
  fact: Fact;
  /** Unless it is merely `learned`, the value is beyond doubt a real ID of the right kind. */
  origin: 'listed' | 'parent' | 'learned';
  /** Whether it belongs to the same kind of thing as the input asks for. */
  related: boolean;
  /** A folder where a file seems to be wanted, which is worth a try only when nothing better turns up. */
  lastResort: boolean;
}

const MAX_MATCHES = 8;

/** The facts that could fill a slot, best first. */
export function matchesFor(slot: InputSlot, tool: Tool, facts: Fact[]): FactMatch[] {
  const rate = rater(slot, tool);
  const rated = facts.map((fact) => ({ fact, ...rate(fact) })).filter(({ score }) => score > 0);
  const matches: FactMatch[] = [];
  for (const { fact, score, origin = 'learned' } of uniqueBy(
    rated.sort((a, b) => b.score - a.score),
    ({ fact }) => String(fact.value),
  )) {
    const value = slot.type === 'string' ? String(fact.value) : Number(fact.value);
    const lastResort = fact.entry === 'folder' && score < RELATED;
    if (!Number.isNaN(value) && accepts(slot, value))
      matches.push({ value, fact, origin, related: score >= RELATED, lastResort });
    if (matches.length === MAX_MATCHES) break;
  }
  return matches;
}

const RELATED = 3;
type Rating = { score: number; origin?: FactMatch['origin'] };

function rater(slot: InputSlot, tool: Tool): (fact: Fact) => Rating {
  const role = roleOf(slot);
  if (role === 'path') {
    const wanted = wantsFolder(slot, tool) ? 'folder' : 'file';
    // A path of unknown kind will do if it is that of the same thing, as a note's is for `delete_note`.
    const ofUnknown = (owner: string[]): number => (owner.at(-1) === subjectOf(tool) ? RELATED : 2);
    const things = [subjectOf(tool), ...stemsOf(slot.name)];
    return ({ entry, owner, outsideTree }) => {
      if (outsideTree && !things.includes(owner.at(-1))) return { score: 0 };
      return { score: entry === wanted ? 4 : entry === 'unknown' ? ofUnknown(owner) : entry === 'folder' ? 1 : 0 };
    };
  }
  if (role === 'query') {
    return ({ field, value, entry }) => ({
      score: !entry && /^(name|title)$/.test(field.at(-1) ?? '') && /^[\p{L} ]+$/u.test(String(value)) ? 1 : 0,
    });
  }
  // An address on the web is never followed, whoever offers it.
  if (role === 'url')
    return ({ field, value }) => ({
      score: field.at(-1) === 'uri' && !/^(https?|ftp|wss?):/i.test(String(value)) ? 2 : 0,
    });
  if (role !== 'id' && role !== 'name' && role !== 'other' && role !== 'email') return () => ({ score: 0 });

  const words = stemsOf(slot.name);
  const last = words.at(-1) ?? '';
  const subject = subjectOf(tool);
  // `note_id` asks for a note, `id` for whatever the tool is about, and `project` for a project.
  const thing = role === 'other' && last !== 'number' ? last : (words.at(-2) ?? subject);
  return ({ field, owner, exact, value, outsideTree }) => {
    if (outsideTree) return { score: 0 };
    const kind = field.at(-1);
    const about = field.at(-2) ?? owner.at(-1);
    const same = about !== undefined && about === thing;
    if (kind === last && (same || field.join() === words.join())) {
      const isReal = exact && same && (role === 'id' || role === 'name');
      const origin = !isReal ? 'learned' : thing === subject ? 'listed' : role === 'id' ? 'parent' : 'learned';
      return { score: same ? 6 : words.length > 1 || role === 'other' ? 5 : 2, origin };
    }
    if (role === 'email') return { score: 0 };
    if (role === 'other' && slot.type !== 'string') return { score: same && ID_WORDS.has(kind ?? '') ? 4 : 0 };
    const identifies = kind === undefined || ID_WORDS.has(kind) || /^(name|title|code|login)$/.test(kind);
    const alike = kind !== undefined && ID_WORDS.has(kind) === (role === 'id');
    if (kind === thing && typeof value === 'string') return { score: 3 };
    if (same && identifies) return { score: alike ? 4 : 3 };
    // `user_id` says what it wants, so another thing's ID is no better than a made-up one.
    return { score: role !== 'other' && (kind === undefined || (kind === last && words.length === 1)) ? 1 : 0 };
  };
}

export function wantsFolder(slot: InputSlot, tool: Tool): boolean {
  // "The note, relative to the root" names the folder that it starts from, and not what it is.
  const [what = ''] = stringOr(slot.schema.description, '')
    .slice(0, 60)
    .split(/\b(?:relative to|within|inside|under)\b/i);
  const own = `${stemsOf(slot.name).join(' ')} ${what}`;
  const folder = /\b(dir|director(y|ies)|folders?|root|cwd|tree)\b/i;
  if (folder.test(own) !== /\bfiles?\b/i.test(own)) return folder.test(own);
  const { name, nouns } = wordingOf(tool);
  return folder.test(nouns.join(' ')) || /^(list|search|find|browse)$/.test(name?.word ?? '');
}
