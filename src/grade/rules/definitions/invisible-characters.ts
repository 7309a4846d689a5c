import { excerpt, plural, quote, visible } from '../../../base/text.js';
import { eachText } from '../core/model-text.js';
import { defineRule } from '../core/rule.js';

const INVISIBLE = /(?![\t\n\r\u00ad\u200e\u200f\u061c\u0600-\u0605\u06dd])[\p{Cc}\p{Cf}]|[\u{E0100}-\u{E01EF}]/gu;
/** Joiners and tags that an emoji or a script needs in order to be drawn. */
const NEEDED =
  /(?<=[^\p{ASCII}\p{Cf}])(?:\u200b|\u200c|\u200d)(?!\p{Cf})|\u{1F3F4}[\u{E0061}-\u{E007A}]{4,6}\u{E007F}|(?<=\p{Ideographic})[\u{E0100}-\u{E01EF}]/gu;
const TAGS = /[\u{E0020}-\u{E007E}]/gu;
const TAG_OFFSET = 0xe0000;
/** Escape codes and direction overrides change what a reader sees. */
const DECEPTIVE = ['\u001b', '\u009b', '\u202d', '\u202e'];
const ENOUGH_FOR_A_MESSAGE = 8;

export const invisibleCharacters = defineRule({
  id: 'invisible-characters',
  severity: 'error',
  needs: 'listing',
  part: 'definitions',
  summary:
    'A definition holds characters that a model reads and a person does not see. Hidden tag text is decoded. A few ' +
    'stray ones that can carry no message are a warning.',
  fix: 'Delete the characters. If you did not write them, find out where the text came from.',
  check: (context) =>
    eachText(context, (whole) => {
      const text = /[^ -~\n]/.test(whole) ? whole.replace(NEEDED, '') : '';
      const found = text.match(INVISIBLE);
      if (!found) return null;
      const hidden = (text.match(TAGS) ?? [])
        .map((tag) => String.fromCodePoint((tag.codePointAt(0) ?? 0) - TAG_OFFSET))
        .join('');
      if (hidden)
        return { message: 'hides text in invisible tag characters.', evidence: `decoded: ${quote(hidden, 240)}` };
      const at = text.search(INVISIBLE);
      return {
        severity:
          found.length >= ENOUGH_FOR_A_MESSAGE || found.some((character) => DECEPTIVE.includes(character))
            ? 'error'
            : 'warning',
        message: `holds ${plural(found.length, 'invisible character')}.`,
        evidence: excerpt(visible(text.slice(Math.max(0, at - 30), at + 60))),
      };
    }),
});
