import { memoize } from '../../base/lists.js';
import { sentencesOf, singular, stemsOf, wordsOf } from '../../base/words.js';
import {
  type Action,
  CLAIMS_TO_READ,
  EMPTY_NOUN,
  JOINERS,
  LISTS,
  LISTS_FILES,
  NOUN_LIKE,
  OBJECT_STARTS,
  OPENING_WORDS,
  OTHER_VERBS,
  PARTICLE,
  PLAIN_READS,
  PREPOSITION,
  READ_NOUNS,
  READING_WORDS,
  VERB_ENDING,
  VERBS,
  WATCHES,
} from '../../lexicon/verbs.js';
import type { Tool } from '../protocol/tool.js';

export function actionOf(word: string): Action | undefined {
  return VERBS.find(([, verbs]) => verbs.has(word))?.[0];
}

export interface Verb {
  word: string;
  action: Action;
  /** Whether the word can hardly be anything but a verb. */
  plain: boolean;
}

export function verbOf(word: string): Verb | null {
  const action = actionOf(word);
  return action ? { word, action, plain: !NOUN_LIKE.has(word) } : null;
}

export interface Wording {
  /** The verb that the name turns on. */
  name: Verb | null;
  /** Every verb in the name. */
  all: Verb[];
  /** A verb that changes something and is joined to the first, as in `get_or_create_user`. */
  joined: Verb | null;
  /** The verb that the description opens with. */
  lead: Verb | null;
  /** What the tool is about: its name without the verb, in the singular. */
  nouns: string[];
}

export const wordingOf: (tool: Tool) => Wording = memoize((tool: Tool) => {
  const words = wordsOf(tool.name);
  const all = words.flatMap((word) => verbOf(word) ?? []);
  const lead = leadVerb(tool.description);
  const [first] = all;
  // `list_drop_zones` lists, `shopping_list_add` adds, and for `list_delete` only the description can tell.
  const opensWithRead = first?.action === 'read' && first.word === words[0];
  const endsInPlain = all.length > 1 && all.at(-1)?.plain && all.at(-1)?.word === words.at(-1);
  const trusted = first?.plain || (opensWithRead && (!endsInPlain || lead?.action === 'read'));
  const name =
    (trusted ? first : (all.find((verb) => verb.plain) ?? all.find((verb) => verb.action === lead?.action) ?? first)) ??
    null;
  const joined = words.flatMap((word, index) => (JOINERS.has(word) ? (verbOf(words[index + 1] ?? '') ?? []) : []));
  return {
    name,
    all,
    lead,
    joined: joined.find((verb) => verb.action !== 'read') ?? null,
    nouns: words.filter((word) => word !== name?.word).map(singular),
  };
});

export const readsByWord = (word: string): boolean => actionOf(word) === 'read' || READING_WORDS.has(word);

function openingWords(description: string): string[] {
  const [sentence = ''] = sentencesOf(description.slice(0, 500));
  const stems = stemsOf(sentence.replace(/^([^|]{1,30}\||\[[^\]]{1,30}\])/, ''));
  const start = stems.findIndex((stem) => !OPENING_WORDS.has(stem));
  return start === -1 ? [] : stems.slice(start, start + 2);
}

/** The verb that a description opens with, after any "This tool", "[Tag]" or "Service |". */
export function leadVerb(description: string): Verb | null {
  const [word = '', next = ''] = openingWords(description);
  if (READING_WORDS.has(word)) return { word, action: 'read', plain: true };
  const verb = verbOf(word);
  // "Orders a taxi" is a verb, and "Order status" is not.
  return verb && { ...verb, plain: verb.plain || OBJECT_STARTS.has(next) };
}

/** The verb that a description opens with, if it is none that we know to read, as in "Claims the next task". */
export function foreignLead(description: string): string | null {
  const [word = '', next = ''] = openingWords(description);
  const isVerb = /^[a-z]+$/.test(word) && (OBJECT_STARTS.has(next) || word === 'manage');
  return isVerb && leadVerb(description) === null ? word : null;
}

/** Whether the description opens by reading or says that it only reads, and the name has no verb that says otherwise. */
export function plainlyReads(tool: Tool): boolean {
  const [word = '', next = ''] = openingWords(tool.description);
  const looksUp = word === 'resolve' && /^[^.]* (in)?to /.test(tool.description);
  const opensWithRead = actionOf(word) === 'read' || (PLAIN_READS.has(word) && !PARTICLE.test(next)) || looksUp;
  const stems = stemsOf(tool.name);
  const plurals = wordsOf(tool.name)
    .filter((one) => one !== singular(one))
    .map(singular);
  const isInert = (stem: string): boolean =>
    !canBeVerb(stem) ||
    plurals.includes(stem) ||
    READ_NOUNS.has(stem) ||
    WATCHES.test(stem) ||
    actionOf(stem) === 'read' ||
    (stem === word && word !== 'return');
  const namesWhatIsRead =
    READ_NOUNS.has(stems.at(-1) ?? '') && !stems.some((stem) => verbOf(stem)?.plain && !isInert(stem));
  return (opensWithRead || CLAIMS_TO_READ.test(tool.description)) && (namesWhatIsRead || stems.every(isInert));
}

export function isListTool(tool: Tool): boolean {
  const { name, nouns } = wordingOf(tool);
  return LISTS.test(name?.word ?? '') || nouns.some((noun) => LISTS_FILES.test(noun));
}

/** The kind of thing that a tool is about: `note` for `get_note_by_id` and for `list_notes`. */
export function subjectOf(tool: Tool): string | undefined {
  if (tool.declared?.subject) return stemsOf(tool.declared.subject).at(-1);
  const { nouns } = wordingOf(tool);
  const end = nouns.findIndex((noun) => PREPOSITION.test(noun));
  return (end > 0 ? nouns.slice(0, end) : nouns).filter((noun) => !EMPTY_NOUN.test(noun)).at(-1);
}

/** Whether a word can be a verb of any kind. Generous, since its only use is to withhold a style note. */
export function canBeVerb(word: string): boolean {
  const forms = [word, singular(word), word.replace(/^(un|re)/, '')];
  return forms.some((form) => OTHER_VERBS.has(form) || actionOf(form) !== undefined) || VERB_ENDING.test(word);
}
