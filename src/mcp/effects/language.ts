import { sentencesOf, singular, wordsOf } from '../../base/words.js';
import { ENGLISH, ENGLISH_ENDING, FOREIGN } from '../../lexicon/sentences.js';
import type { Tool } from '../protocol/tool.js';
import { canBeVerb, readsByWord } from './verbs.js';

/** Quoted text and code may be an example in any language. */
const proseOf = (sentence: string): string =>
  sentence.replace(/`[^`]*`|"[^"]*"|“[^”]*”|'[^' ][^']*'|\w{1,20}:\/\/\S+/g, ' ');

function isForeign(sentence: string, isFirst: boolean, name: string[]): boolean {
  const prose = proseOf(sentence);
  const words = wordsOf(prose);
  const english = words.filter((word) => ENGLISH.has(word)).length;
  const foreign = words.filter((word) => FOREIGN.has(word) || /[à-öø-ɏḀ-ỿ]/.test(word)).length;
  // A term or two in another script leaves a sentence English. Chinese and Japanese have about two letters to a word.
  const otherScript =
    (prose.match(/[\u0370-\u1dff\uac00-\ud7af]+/g)?.length ?? 0) + (prose.match(/[\u3040-\u9fff]/g)?.length ?? 0) / 2;
  const latin = prose.match(/[a-z]{2,}/gi)?.length ?? 0;
  if (otherScript > Math.max(latin / 2, 1) || foreign > Math.max(english, isFirst ? 0 : 1)) return true;
  const isKnown = (word: string): boolean =>
    canBeVerb(word) || readsByWord(singular(word)) || name.includes(singular(word));
  const hasEnglishEnding = words.some((word) => ENGLISH_ENDING.test(word));
  return isFirst && words.length >= 3 && english === 0 && !hasEnglishEnding && !words.some(isKnown);
}

/** Whether all of a description is in English, the one language in which we can find a side effect. */
export function isReadable({ name, description }: Tool): boolean {
  const stems = wordsOf(name).map(singular);
  return !sentencesOf(description).some((sentence, index) => isForeign(sentence, index === 0, stems));
}
