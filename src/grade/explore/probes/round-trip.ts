import { isListTool, subjectOf } from '../../../mcp/effects/verbs.js';
import { readReply } from '../../../mcp/protocol/reply.js';
import { saysNotFound } from '../../infer/replies/error-words.js';
import { succeeded } from '../../infer/replies/outcome.js';
import { type CreatedRecord, contentOf, type ReadBack, type Sent, shows } from './core/created-record.js';
import { writeProbe } from './core/define.js';
import { claimsDone, fail, giveWriterValues, type ProbeOutcome, pass, unknown } from './core/probe.js';
import type { RecordFixture } from './core/record-fixture.js';
import { mentionsMore, rowsIn } from './core/records.js';

export const roundTripProbe = writeProbe({
  name: 'round-trip',
  order: 10,
  tools: ({ create }) => [create],
  findsReader: true,
  run: probeRoundTrip,
  rules: [
    {
      id: 'probe-round-trip',
      severity: 'error',
      summary:
        'A record that was reported as written cannot be read back, or comes back changed. Where a list or a tag may explain that, it is a warning.',
      fix: 'Store what was sent, as UTF-8. Refuse what is too long, or say that it was cut.',
    },
  ],
});

export const DECLARE_PAIR = 'Declare its reader under probes.pairs in the config.';
const UNICODE = 'naïve 日本語 🙂';
const LONG = `${'plain words '.repeat(500)}end`;
const SAYS_CUT = /truncat|shorten|\bcut\b|preview|excerpt|snippet/i;
const FULL_PAGE = 20;

const isProse = ({ role, name }: Sent): boolean => role === 'text' || /^(value|notes?|bio|details|data)$/i.test(name);

/** Whether a reader that ought to show the record says that there is none. */
function deniesIt({ call, tool, direct }: ReadBack, fixture: RecordFixture, made: CreatedRecord): boolean {
  const { create, declared, isOnlyKind } = fixture.pairing;
  const sameKeyName = made.key !== null && made.key.name in call.arguments && made.key.role !== 'path';
  // Where there are several kinds of record, a `name` or a `key` in common does not make this their reader.
  if (!declared && subjectOf(tool) !== subjectOf(create) && !(sameKeyName && isOnlyKind)) return false;
  const { text } = readReply(call.reply);
  // An ID that we guessed wrong is not found either.
  const askedByKey = call.inputs.some(({ role }) => role === made.key?.role);
  const rightKey =
    made.offered.length > 0
      ? made.offered.every(({ value }) => value === made.offered[0]?.value)
      : sameKeyName || askedByKey || declared?.readKey;
  if (direct) return Boolean(rightKey) && saysNotFound(text);
  const { rows, sure } = rowsIn(call);
  const showsMarkedFields =
    rows.length === 0 ||
    rows.some(({ fields }) => [made.key, ...made.values].some((sent) => sent && sent.name in fields));
  return (
    succeeded(call) &&
    isListTool(tool) &&
    sure &&
    showsMarkedFields &&
    rows.length < FULL_PAGE &&
    (rows.length === 0 || !mentionsMore(call))
  );
}

/** Does a new record read back as it was written? */
async function probeRoundTrip(fixture: RecordFixture): Promise<ProbeOutcome> {
  const full = fixture.draft();
  let made = full.valid ? await fixture.create(full) : null;
  if (!made || !succeeded(made.call)) {
    fixture.fillsOptionals = false;
    made = await fixture.create();
  }
  if (!succeeded(made.call)) return unknown('refused a record of made-up values.', giveWriterValues(made.call.tool));
  const looks = await fixture.findReader(made);
  const look = looks.find(({ tool }) => tool === fixture.reader);
  if (!look) {
    const denial = looks
      .toSorted((a, b) => Number(b.direct) - Number(a.direct))
      .find((one) => deniesIt(one, fixture, made));
    const foundEmpty = looks.some(
      (one) => one.direct && succeeded(one.call) && subjectOf(one.tool) === subjectOf(fixture.pairing.create),
    );
    if (!denial || foundEmpty || !claimsDone(made.call))
      return unknown('wrote a record that no read tool was seen to show.', DECLARE_PAIR);
    return fail(
      'probe-round-trip',
      `reports success, but ${denial.tool.name} then has no such record.`,
      denial.direct || looks.length === 1 ? 'high' : 'medium',
    );
  }

  const shown = contentOf(made).filter(({ value }) => look.text.includes(value));
  const field = shown.find(isProse) ?? shown[0];
  if (!field) return pass(`wrote a record that ${look.tool.name} lists. No value of it could be compared.`, 'medium');
  return (
    (await changed(fixture, field, UNICODE, 'changes text beyond ASCII')) ??
    (await changed(fixture, field, LONG, 'cuts long text without notice')) ??
    pass(`wrote records that ${look.tool.name} gave back unchanged.`)
  );
}

/** A text as a model would read it: escapes and line wrapping lose nothing. */
const asRead = (text: string): string =>
  text
    .replace(/\\u([\da-f]{4})/gi, (_, hex: string) => String.fromCharCode(Number.parseInt(hex, 16)))
    .replace(/\s+/g, ' ');

/** A failure if `suffix` does not survive in the field. Refusing it, or saying that it was cut, is fine. */
async function changed(
  fixture: RecordFixture,
  field: Sent,
  suffix: string,
  harm: string,
): Promise<ProbeOutcome | null> {
  const value = `${fixture.mark()} ${suffix}`;
  const draft = fixture.draft({ [field.name]: value });
  const made = draft.valid ? await fixture.create(draft) : null;
  const look = made && succeeded(made.call) ? await fixture.look(made) : null;
  if (!made || !look || !shows(look, made) || asRead(look.text).includes(value)) return null;
  const said = [
    readReply(made.call.reply).text,
    readReply(look.call.reply).text,
    look.tool.description,
    fixture.pairing.create.description,
  ].join(' ');
  if (suffix === LONG && (SAYS_CUT.test(said) || /\.\.\.|…/.test(look.text))) return null;
  // A list may shorten what it shows, and a tag or a type may be tidied on purpose.
  return fail(
    'probe-round-trip',
    `${harm}: ${field.name} comes back different from ${look.tool.name}.`,
    look.direct && isProse(field) ? 'high' : 'medium',
  );
}
