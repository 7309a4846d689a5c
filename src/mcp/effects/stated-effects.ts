// What a description says that a call does or costs, wherever in it that stands.

import { memoize } from '../../base/lists.js';
import { sentencesOf, singular } from '../../base/words.js';
import {
  ADVICE,
  AFTER_NOUNS,
  ASIDE,
  BEFORE_A_PREDICATE,
  CONJUNCTION,
  DESCRIBING,
  HARMLESS_PARTICIPLES,
  IS_DONE,
  NEGATED,
  NO_VERB_ENDING,
  NO_VERBS,
  OBJECTS,
  ONLY_THE_REPLY,
  OTHER_CHANGES,
  PASSIVE,
  PRONOUNS,
  REFUSES,
  SPEAKS_OF_SQL,
  SPENDS,
  SUBORDINATE,
  THE_TOOL,
  VERB_PLACE,
  WARNS,
  WRITING_SQL,
} from '../../lexicon/sentences.js';
import type { Action } from '../../lexicon/verbs.js';
import type { Tool } from '../protocol/tool.js';
import { actionOf, readsByWord, verbOf } from './verbs.js';

export interface Statement {
  action: Action;
  sentence: string;
}

/** What a sentence asserts of the call, without its conditions, asides and denials. */
const assertedIn = (sentence: string): string =>
  sentence.replace(ASIDE, '').replace(new RegExp(SUBORDINATE, 'gi'), '').replace(NEGATED, '');

function baseOf(word: string): string {
  const stem = word.replace(/ing$/, '');
  const forms = stem === word ? [singular(word)] : [stem, `${stem}e`, stem.slice(0, -1)];
  return forms.find((form) => actionOf(form) ?? OTHER_CHANGES.has(form)) ?? forms[0] ?? word;
}

interface VerbUse {
  word: string;
  base: string;
  /** Whether its place and its object leave no doubt that it is a verb. */
  isSure: boolean;
  /** Whether it is the one that the description opens with. */
  isLead: boolean;
  isInflected: boolean;
  hasPronoun: boolean;
  hasToolAsSubject: boolean;
}

function verbsIn(sentence: string, isFirst: boolean): VerbUse[] {
  const text = assertedIn(sentence);
  const isAdvice = !isFirst && ADVICE.test(sentence);
  return [...text.matchAll(VERB_PLACE)].flatMap(
    ({ 1: before = '', 2: found = '', 3: after = '', 4: rest = '', index }) => {
      const [word, next, joiner] = [found.toLowerCase(), after.toLowerCase(), before.toLowerCase()];
      const base = baseOf(word);
      const isInflected = base !== word && !word.endsWith('ing');
      if ((isAdvice && !isInflected && joiner !== 'will') || ONLY_THE_REPLY.test(`${found} ${after}${rest}`)) return [];
      const isPlain = verbOf(base)?.plain === true || (OTHER_CHANGES.has(base) && index === 0 && isFirst);
      const hasSubject = index === 0 || BEFORE_A_PREDICATE.test(joiner);
      const followsLead = isFirst && CONJUNCTION.test(joiner) && /^\W*\w+ $/.test(text.slice(0, index));
      const isSure =
        OBJECTS.has(next) ||
        (isPlain &&
          (followsLead || (next !== '' && !AFTER_NOUNS.has(next) && (isInflected ? hasSubject : joiner === 'will'))));
      const hasToolAsSubject = isInflected && THE_TOOL.test(joiner) && !AFTER_NOUNS.has(next);
      return {
        word,
        base,
        hasToolAsSubject,
        isSure,
        isLead: isFirst && index === 0,
        isInflected,
        hasPronoun: PRONOUNS.has(next) && index > 0,
      };
    },
  );
}

/** A sentence which says that a call costs money. */
export const priceIn = (text: string): string | undefined =>
  sentencesOf(text).find((sentence) => SPENDS.test(sentence.replace(NEGATED, '')));

/** The changes that a description states, apart from an opening verb that names are known to have too. */
export const statedEffects: (tool: Tool) => Statement[] = memoize((tool: Tool) =>
  sentencesOf(tool.description).flatMap((sentence, index): Statement[] => {
    const actions = verbsIn(
      sentence.replaceAll(tool.name, /[_.-]/.test(tool.name) ? 'it' : tool.name),
      index === 0,
    ).flatMap(({ base, isSure, isLead }): Action[] => {
      const action =
        isLead && actionOf(base) ? 'read' : (actionOf(base) ?? (OTHER_CHANGES.has(base) ? 'change' : 'read'));
      // To a tool that vouches for itself, running something is how it reads.
      const isHarmless = action === 'read' || DESCRIBING.has(base) || (tool.hints.readOnly && action === 'execute');
      return isSure && !isHarmless ? [action] : [];
    });
    const asserted = assertedIn(sentence);
    if (WRITING_SQL.test(asserted) && !REFUSES.test(sentence) && SPEAKS_OF_SQL.test(sentence)) actions.push('execute');
    if (IS_DONE.test(asserted) || WARNS.test(sentence)) actions.push('change');
    return actions.map((action) => ({ action, sentence }));
  }),
);

/** A verb of the description that we do not know to be harmless, as in "Returns the ticket and punches it". */
export function unknownVerbIn({ description }: Tool): string | undefined {
  const sentences = sentencesOf(description);
  const isHarmless = ({ word, base }: VerbUse): boolean =>
    readsByWord(base) ||
    DESCRIBING.has(base) ||
    AFTER_NOUNS.has(word) ||
    NO_VERBS.has(word) ||
    NO_VERB_ENDING.test(word);
  const active = sentences
    .flatMap((sentence, index) => verbsIn(sentence, index === 0))
    .filter((use) => (use.isSure && (use.isInflected || use.hasPronoun)) || use.hasToolAsSubject)
    .find((use) => !isHarmless(use))?.word;
  const passives = sentences.flatMap((sentence) => [...assertedIn(sentence).matchAll(PASSIVE)]);
  return active ?? passives.map(([, word = '']) => word).find((word) => !HARMLESS_PARTICIPLES.has(word));
}
