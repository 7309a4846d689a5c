import { wordsOf } from '../../../base/words.js';
import { SAYS_KEPT, SAYS_OVERWRITTEN, SAYS_TAKEN, SPEAKS_OF_DUPLICATES } from '../../../lexicon/writes.js';
import { readReply } from '../../../mcp/protocol/reply.js';
import type { Call } from '../../evidence/types.js';
import { succeeded } from '../../infer/replies/outcome.js';
import { steadyText } from '../../infer/replies/records.js';
import { writeProbe } from './core/define.js';
import { fail, type ProbeOutcome, pass, unknown } from './core/outcome.js';
import type { ReadBack } from './core/read-back.js';
import type { RecordFixture } from './core/record-fixture.js';

export const overwriteProbe = writeProbe({
  name: 'overwrite',
  order: 20,
  tools: ({ create }) => [create],
  run: probeOverwrite,
  rules: [
    {
      id: 'probe-silent-noop',
      severity: 'error',
      summary:
        'A second write to one key gives no error and no notice, and changes nothing. If the description says so, it is a warning.',
      fix: 'Store the new values, or answer that the key exists and was left unchanged.',
    },
  ],
});

/** Does a second write to one key, with new values, either take effect or say that it did not? */
async function probeOverwrite(fixture: RecordFixture): Promise<ProbeOutcome<'probe-silent-noop'> | null> {
  if (!fixture.made.at(-1)?.key || fixture.pairing.create.fields.length + (fixture.made.at(-1)?.values.length ?? 0) < 2)
    return null;
  const first = await fixture.create();
  const before = await fixture.look(first);
  const shown = first.values.filter(({ value }) => before?.text.includes(value)).map(({ name }) => name);
  if (!first.key || shown.length === 0)
    return unknown(
      'wrote values that its reader does not show.',
      'Declare a reader that shows them under probes.pairs.',
    );

  const second = await fixture.create(fixture.draft({ [first.key.name]: first.key.value }));
  if (!succeeded(second.call)) return { ...pass('refuses a second write to one key.'), aspect: 'refused' };
  const { text, structured } = readReply(second.call.reply);
  // A field such as `skipped: []` is in every reply, and tells of nothing.
  const said = `${text} ${JSON.stringify(structured) ?? ''}`.replace(
    /"\w+": ?(\[\s*\]|0|null)|"(?!created|saved|stored|changed)\w+": ?false/g,
    '',
  );
  if (SAYS_TAKEN.test(said)) return { ...pass('says so when a key is taken.'), aspect: 'refused' };
  // No list holds every way to say it. Words that the first reply did not need are telling the agent something.
  const usual = wordsOf(readReply(first.call.reply).text);
  const unusual = wordsOf(text).filter(
    (word) => /^\p{L}{2,}$/u.test(word) && !usual.includes(word) && !SAYS_OVERWRITTEN.test(word),
  );
  if (second.id || second.offered.some(({ value }) => first.id && String(value) !== String(first.id.value)))
    return { ...pass('makes a record of its own for each write.'), aspect: 'added' };

  const hasNew = (look: ReadBack | null): boolean => second.values.some(({ value }) => look?.text.includes(value));
  if (hasNew(await fixture.lookUntil(first, hasNew)))
    return { ...pass('keeps the values of a second write to one key.'), aspect: 'replaced' };
  // An ID can have any form, and shows as a number that the first reply did not have.
  const numbersIn = (call: Call): string[] =>
    steadyText(call)
      .replace(/assay[\w-]+/g, '')
      .match(/\w*[1-9]\w*/g) ?? [];
  if (numbersIn(second.call).some((one) => !numbersIn(first.call).includes(one)))
    return unknown(
      'may have made a second record, which could not be read back.',
      'Declare its reader under probes.pairs.',
    );
  if (unusual.length > 1) return pass('answers in other words when a key is taken.', 'medium');
  // Nothing new is there to clean up.
  second.deleted = true;
  if (first.id && second.offered.length === 0 && fixture.context.means.readers.length < 2)
    return unknown('gave no ID for a second record.', 'It takes a tool that lists the records.');
  const documented =
    SPEAKS_OF_DUPLICATES.test(fixture.pairing.create.description) && SAYS_KEPT.test(fixture.pairing.create.description);
  return fail(
    'probe-silent-noop',
    `takes a second write to one ${first.key.name} with no error and no notice, and the new values are lost.`,
    documented ? 'medium' : 'high',
  );
}
