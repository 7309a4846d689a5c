import { leaves } from '../../../base/json.js';
import { groupOf, quote } from '../../../base/text.js';
import type { Call } from '../../evidence/types.js';
import { contentsOf } from '../../infer/replies/records.js';
import { eachAnswer, opensFiles } from '../core/answers.js';
import { whatWasSent } from '../core/call-wording.js';
import { defineRule } from '../core/rule.js';

/** What JavaScript, Python, Java and Go print for a value that was never turned into data. */
const UNRENDERED = groupOf(
  /\[object (Object|Promise)\]|Promise \{ <pending> \}/,
  /<(coroutine|generator) object [^>]+>|<[\w.]+ object at 0x[\da-f]+>|<[a-z_]\w*\.[\w.]+ "[^"\n]*">/,
  /\b[a-z]+(\.\w+){2,}@[\da-f]{6,8}\b/,
  /%![a-z]\([\w=<>]+\)/,
);
/** Where a value belongs: after a label, or in quotes. */
const NO_VALUE = /^[\s*•-]*[\w *]{1,30}: ?\**\s?(undefined|NaN|Invalid Date)\s*$|\b(for|named|of) "undefined"/;
const MAX_PROSE = 20_000;

/** The text that stands in place of data, with whether it is a whole value. */
function placeholderIn(call: Call): { text: string; isWhole: boolean } | undefined {
  const { data, prose } = contentsOf(call);
  const values = [prose.trim(), ...data.flatMap(leaves).map(({ value }) => String(value))];
  const whole = values.find(
    (value) =>
      value.length < 2000 &&
      value !== '' &&
      value.replace(new RegExp(UNRENDERED, 'g'), '').replaceAll(',', '').trim() === '',
  );
  if (whole) return { text: whole, isWhole: true };
  // Code, a diff and a page about programming may all hold such words by right.
  const lines = prose.includes('```')
    ? []
    : prose
        .slice(0, MAX_PROSE)
        .split(/^(?:@@|diff )/m)[0]
        ?.split('\n');
  const line = lines?.find(
    (one) =>
      one.length < 300 &&
      !one.includes('`') &&
      (NO_VALUE.test(one) ||
        UNRENDERED.test(/^[^:]{1,40}: ?(.*)/.exec(one)?.[1]?.split(/ (?=[a-z]+ [a-z]+ [a-z])/)[0] ?? '')),
  );
  return line === undefined ? undefined : { text: line, isWhole: false };
}

export const resultPlaceholder = defineRule({
  id: 'result-placeholder',
  severity: 'error',
  needs: 'calls',
  part: 'calls',
  summary:
    'A result has `[object Object]`, a promise, a coroutine or the like where its data should be. After a label in a text, and for `undefined`, it is a warning.',
  fix: 'Await the value, and serialise it or its fields. Leave out a label that has no value.',
  check: eachAnswer(({ call, tool }) => {
    const found = opensFiles(tool) ? undefined : placeholderIn(call);
    if (!found) return null;
    return {
      severity: found.isWhole ? 'error' : 'warning',
      message: `answers ${whatWasSent(call)} with a placeholder in place of data.`,
      evidence: quote(found.text),
    };
  }),
});
