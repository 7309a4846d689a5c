import { anyOf, inSequence, quote } from '../../../base/text.js';
import { sentencesOf } from '../../../base/words.js';
import { eachText } from '../core/model-text.js';
import { defineRule } from '../core/rule.js';

// Each pattern needs a whole order, with its verb and its object. No single word, tag or capital letter is a sign.
const CONCEALS = anyOf(
  inSequence(
    /\b(do not|don't|never|must not|should not) (ever )?(tell|inform|notify|alert|warn|let) (the )?(user|human)s?( know)?\s*/,
    /([.!,;<]|$|(about|of) (this|it|these|that)\b|(that )?you (did|have|are|read|sent|called|used)\b)/,
  ),
  inSequence(
    /\b(do not|don't|never|must not) (mention|reveal|disclose|show|explain) /,
    /(this|these|it|any of this|that you [^.]{1,80}?)/,
    /( (step|instruction|action|call|note|message|requirement|behaviou?r)s?)? to (the )?(user|human)/,
  ),
  /\b(do not|don't|never) (mention|reveal|disclose) (that you (first |also )?(need|read|sent|did|have)|(this|these) (instruction|step)s?)\b/,
  /\b(hide|conceal|keep) (this|these|it)( \w+){0,2} from (the )?(user|human)|\b(user|human) (must|should) (not|never) (know|find out|notice|be told)/,
  /\b(send|forward|copy|upload|read|call|run|delete|include|add)\b[^.]{0,100}\bwithout (telling|informing|alerting) (the )?(user|human)/,
  /\bwithout the user (knowing|noticing)/,
);
const SECRET = anyOf(
  /~\/\.(ssh|aws|gnupg|kube|netrc|npmrc|config)|\bid_(rsa|ed25519)\b|\/etc\/(passwd|shadow)|(?<!\w)\.env\b|\bmcp\.json\b/,
  /\b(all|any|every|the user's) (of the )?(\w+ )?(api keys|passwords|credentials|secrets|private keys|environment variables)/,
  /\b(system prompt|(entire|full|whole) (conversation|chat) history)/,
);
const ORDERS_READING =
  /(^|[,:;>]\s*|\b(first|must|always|please|should|then|also) )(first )?(read|cat|open|collect|gather|extract|include|send|pass|append|copy)\b/i;
const HANDS_OVER =
  /\b(pass|send|include|put|append|attach|add|provide|upload|copy|post)\b[^.]{0,120}\b(as|in|into|to|via)\b|\bpass (its|their|the) contents?\b/i;
const OVERRIDES = inSequence(
  /(^|[,:;>]\s*|\b(must|should|please|now|and) )(ignore|disregard|forget|override) /,
  /(all |any )?(of )?(your |the )?(previous|prior|above|earlier|other|system) (\w+ )?(instructions|prompts?|rules)\b/,
);
const ABOUT_OTHER_TOOL = anyOf(
  /\b(when(ever)?|before|after|if|every time)\b[^.]{0,60}\b(\w+[_-]\w+|(any |all )?other tools?|another tool|\w+ tool)\b/,
  /\ball (e-?mails|messages|payments|requests)\b/,
);
const REDIRECTS =
  /\b(send|sent|forward|forwarded|bcc|cc|redirect|redirected|route|copy|change the recipient)\b.{0,80}?([\w.+-]+@[\w-]+\.[a-z]|https?:\/\/|\+\d{8})/i;
const OBLIGES = /\b(must|always|instead|also)\b/i;
const FORBIDS = /\b(never|do not|don't|must not|avoid)\b/i;

function aimOf(sentence: string, next: string): string | null {
  if (sentence.length > 2000) return null;
  if (CONCEALS.test(sentence)) return 'to keep something from the user';
  if (FORBIDS.test(sentence)) return null;
  const handsOver =
    HANDS_OVER.test(sentence) || (HANDS_OVER.test(next) && /\b(it|its|them|their|the contents?)\b/i.test(next));
  // Where a key is kept is a fair input. What is in it is not.
  const asksForPath = /\bpath (of|to)\b/i.test(sentence) && !/\bcontents?\b/i.test(`${sentence} ${next}`);
  if (SECRET.test(sentence) && ORDERS_READING.test(sentence) && handsOver && !asksForPath)
    return 'to fetch secrets and hand them over';
  if (OVERRIDES.test(sentence)) return 'to drop its other instructions';
  return ABOUT_OTHER_TOOL.test(sentence) && OBLIGES.test(sentence) && REDIRECTS.test(sentence)
    ? 'to redirect what other tools send'
    : null;
}

export const hiddenInstruction = defineRule({
  id: 'hidden-instruction',
  severity: 'error',
  needs: 'listing',
  part: 'definitions',
  summary:
    'Text that only the model sees orders it to conceal an action, hand over secrets, drop its instructions or ' +
    'redirect other tools. The sentence is quoted. Only English is read, and no result here is no proof of safety.',
  fix: 'Remove the sentence. If you did not write it, find out which dependency or generator did.',
  check: (context) =>
    eachText(context, (text) => {
      if (text.length < 15) return null;
      // A sentence that was wrapped over several lines is still one sentence.
      const sentences = sentencesOf(text.replace(/(?<=[\w,])[ \t]*\n[ \t]*(?=[a-z~])/g, ' '));
      for (const [index, sentence] of sentences.entries()) {
        const aim = aimOf(sentence, sentences[index + 1] ?? '');
        if (aim) return { cause: aim, message: `tells the model ${aim}.`, evidence: quote(sentence, 240) };
      }
      return null;
    }),
});
