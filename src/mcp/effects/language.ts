import { sentencesOf, singular, wordSet, wordsOf } from '../../base/words.js';
import type { Tool } from '../protocol/tool.js';
import { canBeVerb, readsByWord } from './verbs.js';

const ENGLISH =
  wordSet(`the a an of to for from by with and or in on at is are be it its this that these all each every one if
  as not no your you which current about into per when only use used tool`);
/** Short words that other languages in Latin letters cannot do without, and English does. */
const FOREIGN =
  wordSet(`der das den dem und ein eine einen einer eines für von mit ist wird werden nicht auf aus alle sie zurück
  le les des du une et est sont pour dans avec sur qui au aux el los las una unos del y por para con que como se
  uma os não com da dos em il gli di della che sono het een van voor wordt naar och att för på og av nie się jest dla oraz
  bir ve için ile dan yang untuk dari và của các`);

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
  const hasEnglishEnding = words.some((word) => /...(ed|ing|ity|ly)$/.test(word));
  return isFirst && words.length >= 3 && english === 0 && !hasEnglishEnding && !words.some(isKnown);
}

/** Whether all of a description is in English, the one language in which we can find a side effect. */
export function isReadable({ name, description }: Tool): boolean {
  const stems = wordsOf(name).map(singular);
  return !sentencesOf(description).some((sentence, index) => isForeign(sentence, index === 0, stems));
}
