import { memoize } from '../../../base/lists.js';
import { sentencesOf, stemsOf, wordSet } from '../../../base/words.js';
import { actionOf } from '../../../mcp/effects/verbs.js';
import type { Tool } from '../../../mcp/protocol/tool.js';

/** Words that tell an agent nothing about one tool as against another: grammar, boilerplate and praise. */
const EMPTY_WORDS =
  wordSet(`a an the and or of to in on at by for from with as is are be it its this thi that these those
  you your we our i can will may should would do doe does has ha have was wa so if when whenever then than there here not
  use used using need needed want call calling tool function method endpoint api helper utility operation allow let
  simply just really very quite please always also important useful helpful powerful great good best excellent
  amazing easy easily simple fast quick quickly efficient efficiently robust reliable flexible comprehensive advanced
  seamless seamlessly highly extremely recommended various many thing stuff something anything way case situation
  appropriate necessary perform provide designed purpose todo tbd fixme description job work well what which why how
  lorem ipsum dolor sit amet`);

const METHOD_AND_PATH = /\b(GET|POST|PUT|PATCH|DELETE|HEAD)\s+(https?:\/\/\S+|\/\S*)/g;
/** "Note" is filler here, and elsewhere a thing that a tool may work on. */
const ASIDE = /\b(please note|note that)\b|^note:/gi;
const GUIDES = /\b(returns?|only|instead|requires?|defaults?|unless|before|after|e\.g|example)\b/i;
/** Scripts that do not put spaces between words. */
const UNSPACED = /[\p{Script=Han}\p{Script=Hiragana}\p{Script=Katakana}\p{Script=Thai}]{2}/gu;

export function contentWords(text: string): string[] {
  const prose = text.replace(METHOD_AND_PATH, ' ').replace(ASIDE, ' ');
  const stems = stemsOf(prose.replace(UNSPACED, '$& '));
  return [...new Set(stems)].filter((stem) => !EMPTY_WORDS.has(stem));
}

export interface Prose {
  lead: string;
  leadIsRoute: boolean;
  /** The sentences that add to the name. A later one counts only if it is tied to the tool, so filler never does. */
  informative: string[];
}

export const proseOf: (tool: Tool) => Prose = memoize((tool: Tool) => {
  const sentences = sentencesOf(tool.description.slice(0, 8000));
  const nameWords = stemsOf(tool.name);
  const nameReads = nameWords.some((word) => actionOf(word) === 'read');
  const anchors = new Set([...nameWords, ...tool.fields.flatMap(({ name }) => stemsOf(name))]);
  // "Retrieves" adds nothing to "get".
  const isNew = (word: string): boolean =>
    !nameWords.includes(word) && !(nameReads && (actionOf(word) === 'read' || word === 'return'));
  const informative = sentences.filter((sentence, index) => {
    const words = contentWords(sentence);
    const added = words.filter(isNew).length;
    if (index === 0) return added > 0;
    return added > 1 && (GUIDES.test(sentence) || words.some((word) => anchors.has(word)));
  });
  const [lead = ''] = sentences;
  return { lead, informative, leadIsRoute: lead.search(METHOD_AND_PATH) !== -1 && contentWords(lead).length < 2 };
});

export const isDescribed = (tool: Tool): boolean => tool.description.trim() !== '';
