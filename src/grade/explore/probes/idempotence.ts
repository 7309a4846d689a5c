import type { Tool } from '../../../mcp/protocol/tool.js';
import { succeeded } from '../../infer/replies/outcome.js';
import { steadyText } from '../../infer/replies/records.js';
import { type CreatedRecord, contentOf } from '../calls/created-record.js';
import { inputFor } from './core/changes.js';
import { writeProbe } from './core/define.js';
import { fail, type ProbeOutcome, pass, STILL_DATA, unknown } from './core/outcome.js';
import type { RecordFixture } from './core/record-fixture.js';

export const idempotenceProbe = writeProbe({
  name: 'idempotence',
  order: 50,
  tools: ({ create, changers, remove }) =>
    [create, ...changers, ...(remove ? [remove] : [])].filter(({ hints }) => hints.idempotent),
  run: probeIdempotence,
  rules: [
    {
      id: 'probe-idempotence',
      severity: 'error',
      summary: 'A tool that is marked idempotent has a second effect. Apps retry such tools without asking.',
      fix: 'Set idempotentHint to false, or make a repeat change nothing.',
    },
  ],
});
type Outcome = ProbeOutcome<'probe-idempotence'>;

const MAX_FIELDS = 2;
const SECOND_EFFECT = 'is marked idempotent, yet the same call a second time';
const NOT_AIMED = unknown(
  'could not be run twice on a record of this run.',
  'Declare it under probes.pairs in the config.',
);

async function state(fixture: RecordFixture, made: CreatedRecord): Promise<string | null> {
  const look = await fixture.look(made);
  return look && steadyText(look.call);
}

/** The first call may have moved our record, or freed its ID for another. */
async function canRepeat(fixture: RecordFixture, tool: Tool, made: CreatedRecord): Promise<boolean> {
  if (tool === fixture.pairing.remove) return fixture.canDeleteAgain(made);
  const id = made.id?.value;
  return id === undefined || ((await fixture.confirmId(made)) && made.id?.value === id);
}

/** Does a tool that is marked idempotent leave things as they are when it is called again? */
async function probeIdempotence(fixture: RecordFixture, tool: Tool): Promise<Outcome | null> {
  const { create, remove } = fixture.pairing;
  const example = fixture.made.at(-1);
  // An update of no field could have no effect either time, and one field can hide what happens to another.
  const names = tool === create || tool === remove || !example ? [] : contentOf(example).map(({ name }) => name);
  const fields = names.filter((name) => inputFor(tool, name)).slice(0, MAX_FIELDS);
  const outcomes: Outcome[] = [];
  for (const field of fields.length > 0 ? fields : [null]) outcomes.push(await callTwice(fixture, tool, field));
  return outcomes.find(({ verdict }) => verdict === 'fail') ?? outcomes[0] ?? null;
}

async function callTwice(fixture: RecordFixture, tool: Tool, field: string | null): Promise<Outcome> {
  const { create, remove, declared } = fixture.pairing;
  const draft = fixture.draft();
  const made = await fixture.create(draft);
  // A second delete shows its effect, if any, on another record.
  const watched = tool === remove ? await fixture.create() : made;
  const sent = [...made.values, made.key].find((one) => one?.name === field);
  const change = sent ? { [inputFor(tool, sent.name) ?? sent.name]: sent.value } : {};
  const aimed =
    tool === create
      ? draft
      : await fixture.aim(tool, made, tool === remove ? declared?.deleteKey : declared?.updateKey, change);
  if (!aimed || !succeeded(made.call)) return NOT_AIMED;
  if (tool !== create && !succeeded(await fixture.context.call(tool, aimed, true))) return NOT_AIMED;
  made.deleted ||= tool === remove;

  const once = await state(fixture, watched);
  if (once === null || once !== (await state(fixture, watched)))
    return unknown('has records that change between reads.', STILL_DATA);
  if (tool === create) {
    const twin = await fixture.create(draft);
    if (twin.id) return fail('probe-idempotence', `${SECOND_EFFECT} makes a second record.`);
  } else {
    if (!(await canRepeat(fixture, tool, made))) return NOT_AIMED;
    await fixture.context.call(tool, aimed, true);
  }
  if ((await state(fixture, watched)) !== once)
    return fail('probe-idempotence', `${SECOND_EFFECT} changes what ${fixture.reader?.name} returns.`);
  return pass('had no second effect.', tool === remove ? 'medium' : 'high');
}
