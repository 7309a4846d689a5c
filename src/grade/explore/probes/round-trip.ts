import { canonicalJson } from '../../../base/json.js';
import { PROSE_INPUT, SAYS_CUT } from '../../../lexicon/writes.js';
import { isListTool, subjectOf } from '../../../mcp/effects/verbs.js';
import { readReply } from '../../../mcp/protocol/reply.js';
import type { Call } from '../../evidence/types.js';
import { saysNotFound } from '../../infer/replies/error-words.js';
import { succeeded } from '../../infer/replies/outcome.js';
import { mentionsMore, recordsIn } from '../../infer/replies/records.js';
import { type CreatedRecord, contentOf, type Sent } from '../calls/created-record.js';
import { claimsDone } from './core/context.js';
import { writeProbe } from './core/define.js';
import { DECLARE_PAIR, fail, giveWriterValues, observed, type ProbeOutcome, pass, unknown } from './core/outcome.js';
import { type ReadBack, shows } from './core/read-back.js';
import { sameRecords } from './core/read-fixture.js';
import { isColumn } from './core/record-arguments.js';
import type { RecordFixture } from './core/record-fixture.js';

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
type Outcome = ProbeOutcome<'probe-round-trip'>;

const UNICODE = 'naïve 日本語 🙂';
const PUNCTUATION = `It's 50% Off & $& <b>`;
const LONG = `${'plain words '.repeat(500)}end`;
const FULL_PAGE = 20;

const isProse = ({ role, name }: Sent): boolean => role === 'text' || PROSE_INPUT.test(name);

/** Whether a list has just the records that it had before anything was written, whatever fields it shows of them. */
function isAsBefore(call: Call, { context }: RecordFixture): boolean {
  const first = context.lane.calls.find(
    (one) => one.tool === call.tool && canonicalJson(one.arguments) === canonicalJson(call.arguments),
  );
  const firstWrite = context.lane.calls.findIndex((one) =>
    JSON.stringify(one.arguments).includes(context.means.marker),
  );
  return first !== undefined && context.lane.calls.indexOf(first) < firstWrite && sameRecords(first, call);
}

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
  const { rows, sure } = recordsIn(call);
  const showsMarkedFields =
    rows.length === 0 ||
    isAsBefore(call, fixture) ||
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
async function probeRoundTrip(fixture: RecordFixture): Promise<Outcome | Outcome[]> {
  const full = fixture.draft();
  let made = full.valid ? await fixture.create(full) : null;
  if (!made || !succeeded(made.call)) {
    fixture.fillsOptionals = false;
    made = await fixture.create();
  }
  if (!succeeded(made.call)) return unknown('refused a record of made-up values.', giveWriterValues(made.tool));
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
  const listed = fixture.others.map(({ name }) => observed(name, `wrote a record that ${name} shows too.`));
  if (!field)
    return [
      pass(`wrote a record that ${look.tool.name} lists. No value of it could be compared.`, 'medium'),
      ...listed,
    ];
  const harms = isColumn(made, field.name)
    ? []
    : [
        [UNICODE, 'changes text beyond ASCII'],
        [LONG, 'cuts long text without notice'],
      ];
  for (const [suffix = '', harm = ''] of harms) {
    const failure = await changed(fixture, field, suffix, harm);
    if (failure) return failure;
  }
  // Escaping markup may be meant, so it is no fault.
  const isVerbatim = harms.length > 0 && (await changed(fixture, field, PUNCTUATION, '')) === null;
  const isKept = shows(await fixture.look(made), made);
  const isGone = !isKept && look.direct && made.key !== null;
  if (isGone)
    return fail(
      'probe-round-trip',
      `loses an earlier record when it writes another, as ${look.tool.name} shows.`,
      'medium',
    );
  return [
    pass(`wrote records that ${look.tool.name} gave back unchanged.`),
    ...listed,
    ...(isVerbatim ? [observed('punctuation', 'keeps capitals and punctuation as they were sent.')] : []),
    ...(isKept && harms.length > 0
      ? [observed('earlier records', 'keeps its earlier records when it writes another.')]
      : []),
  ];
}

/** A text as a model would read it: escapes and line wrapping lose nothing. */
const asRead = (text: string): string =>
  text
    .replace(/\\u([\da-f]{4})/gi, (_, hex: string) => String.fromCharCode(Number.parseInt(hex, 16)))
    .replace(/\s+/g, ' ');

/** A failure if `suffix` does not survive in the field. Refusing it, or saying that it was cut, is fine. */
async function changed(fixture: RecordFixture, field: Sent, suffix: string, harm: string): Promise<Outcome | null> {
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
