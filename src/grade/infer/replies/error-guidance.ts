import { ADVISES_RETRY, ASKS_A_PERSON, ENDS_NEGATED, LAST_RESORT, SAYS_WHAT_FITS } from '../../../lexicon/errors.js';
import { namesInput, saysNotFound, topicsOf } from './error-words.js';

export type Guidance = 'fix-arguments' | 'retry' | 'ask-user' | 'none';

function advises(text: string, advice: RegExp): boolean {
  const found = advice.exec(text);
  return found !== null && !ENDS_NEGATED.test(text.slice(0, found.index).split(' - ').at(-1) ?? '');
}

/** What an error tells the agent to do next. `inputs` are the names of the tool's inputs. */
export function guidanceOf(text: string, inputs: string[]): Guidance {
  // Advice can follow a long dump, so both ends are read.
  const ends = text.length > 4000 ? `${text.slice(0, 2000)}\n${text.slice(-2000)}` : text;
  if (advises(ends, ASKS_A_PERSON) && !LAST_RESORT.test(ends.slice(0, ends.search(ASKS_A_PERSON)))) return 'ask-user';
  if (topicsOf(text)[0] === 'bug') return 'none';
  const saysWhatFits = SAYS_WHAT_FITS.test(ends);
  if (saysNotFound(text) || inputs.some((name) => namesInput(text, name)) || saysWhatFits) return 'fix-arguments';
  return advises(ends, ADVISES_RETRY) ? 'retry' : 'none';
}
