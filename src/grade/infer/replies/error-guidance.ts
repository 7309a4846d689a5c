import { anyOf, inSequence } from '../../../base/text.js';
import { namesInput, saysNotFound, topicsOf } from './error-words.js';

export type Guidance = 'fix-arguments' | 'retry' | 'ask-user' | 'none';

const ASKS_A_PERSON = anyOf(
  inSequence(
    /\b(ask|contact|consult|notify|escalate( this)? to|check with|confirm with|wait for) /,
    /(the |a |an |your )?(\w+ )?(user|human|person|operator|admin(istrator)?|support)\b/,
  ),
  /\b(human|person|user|operator|admin(istrator)?) (must|needs to|has to|should) (decide|review|approve|confirm|intervene|fix)/,
  /\b(human|manual) (review|decision|intervention|approval)\b/,
);
const LAST_RESORT = /\b(if|unless|otherwise)\b[^.\n]*$/i;
/** A negation reaches to the end of its clause: "do not retry, ask a person" does ask. */
const NEGATED = /(\b(not|no need|never|without)|n't)\b(?:(?!\b(?:and|but|just|instead)\b)[^.,;:!\n–—])*$/i;

function advises(text: string, advice: RegExp): boolean {
  const found = advice.exec(text);
  return found !== null && !NEGATED.test(text.slice(0, found.index).split(' - ').at(-1) ?? '');
}

/** What an error tells the agent to do next. `inputs` are the names of the tool's inputs. */
export function guidanceOf(text: string, inputs: string[]): Guidance {
  // Advice can follow a long dump, so both ends are read.
  const ends = text.length > 4000 ? `${text.slice(0, 2000)}\n${text.slice(-2000)}` : text;
  if (advises(ends, ASKS_A_PERSON) && !LAST_RESORT.test(ends.slice(0, ends.search(ASKS_A_PERSON)))) return 'ask-user';
  if (topicsOf(text)[0] === 'bug') return 'none';
  const saysWhatFits = /\b(expected|must be|one of|unknown tool)\b/i.test(ends);
  if (saysNotFound(text) || inputs.some((name) => namesInput(text, name)) || saysWhatFits) return 'fix-arguments';
  return advises(ends, /\b(retry|try again)\b/i) ? 'retry' : 'none';
}
