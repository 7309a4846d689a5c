import { type Json, ownValue } from '../../../../base/json.js';
import { stemsOf } from '../../../../base/words.js';
import { KIND_FIELD } from '../../../../lexicon/records.js';
import type { Candidate } from '../knowledge.js';
import { matchesFor, searchWordsFor } from '../matching.js';
import { isComposite, type Need, type ValueSource } from './source.js';

const MAX_SEARCHES = 2;
/** Of values that belong to some other kind of thing. */
const MAX_UNRELATED = 2;

/** `resource_type: pod` says what `name` is the name of. */
function kindIn({ tool, context }: Need): string | undefined {
  const names = tool.fields.map(({ name }) => stemsOf(name)).filter((words) => KIND_FIELD.test(words.join(' ')));
  const values: (Json | undefined)[] = names.map((words) => ownValue(context, words.join('')));
  return values.flatMap((value) => (typeof value === 'string' ? stemsOf(value).slice(-1) : []))[0];
}

/** What other tools have returned, and what resources and completions name. Those that fit the call so far come first. */
export const fromReplies: ValueSource = (need) => {
  const { tool, input, knowledge, context } = need;
  if (isComposite(input) || input.use === 'statement' || input.slot.schema.enum) return [];
  if (input.role === 'query')
    return searchWordsFor(input, tool, knowledge.facts)
      .slice(0, MAX_SEARCHES)
      .map(({ value, fact }) => ({ value, origin: 'learned', from: fact.from }));
  const thing = input.role === 'name' ? kindIn(need) : undefined;
  const ofKind = thing ? matchesFor({ ...input, thing }, tool, knowledge.facts).filter(({ related }) => related) : [];
  const matches = [...ofKind, ...matchesFor(input, tool, knowledge.facts)];
  const unrelated = matches.filter(({ related }) => !related).slice(0, MAX_UNRELATED);
  const agrees = ({ context: around }: Candidate): boolean =>
    Object.entries(context).every(
      ([key, chosen]) => /^(id|name)$/.test(key) || String(ownValue(around, key) ?? chosen) === String(chosen),
    );
  return [...matches.filter(({ related }) => related), ...unrelated]
    .map(({ value, origin, fact, related }): Candidate => {
      const isLongShot = !related && input.role !== 'url' && fact.entry !== 'unknown';
      const candidate = { value, origin, from: fact.from, fact, context: fact.context, longShot: isLongShot };
      // An ID is sure to be real only in the scope where it was listed.
      return agrees(candidate) ? candidate : { ...candidate, origin: 'learned' };
    })
    .sort((a, b) => Number(agrees(b)) - Number(agrees(a)));
};
