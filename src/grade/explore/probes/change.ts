import { canonicalJson, textOf } from '../../../base/json.js';
import { stemsOf } from '../../../base/words.js';
import { MOVING_FIELD } from '../../../lexicon/records.js';
import { NEW_VALUE, OLD_VALUE, UNDOES } from '../../../lexicon/writes.js';
import { resultText, withoutClocks } from '../../../mcp/protocol/reply.js';
import type { Tool } from '../../../mcp/protocol/tool.js';
import type { Call } from '../../evidence/types.js';
import { topicsOf } from '../../infer/replies/error-words.js';
import type { CreatedRecord } from '../calls/created-record.js';
import { changesOf, inputLike } from './core/changes.js';
import { claimsDone } from './core/context.js';
import { writeProbe } from './core/define.js';
import { dateIn } from './core/fields.js';
import { DECLARE_PAIR, fail, observed, type ProbeOutcome, pass, unknown } from './core/outcome.js';
import { mainVerb } from './core/pairing.js';
import { looksTheSame, shows, type View } from './core/read-back.js';
import type { RecordFixture } from './core/record-fixture.js';

export const changeProbe = writeProbe({
  name: 'change',
  order: 35,
  tools: ({ changers, movers, update }) => [...changers.filter((tool) => tool !== update), ...movers],
  run: probeChange,
  rules: [
    {
      id: 'probe-change',
      severity: 'error',
      summary:
        'A tool such as archive, assign or rename reports success, and the record stays as it was. Where the field for it can only be guessed, it is a warning.',
      fix: 'Store the change, or return an error.',
    },
  ],
});
type Outcome = ProbeOutcome<'probe-change'>;

const NOT_AIMED = unknown(
  'could not be aimed at a record of this run.',
  'Give it a key that takes the ID or the name of one.',
);
const PREPARE_A_RECORD = 'Write a test that first puts a record into the state that it needs.';

function notDone({ reply }: Call): Outcome {
  return topicsOf(resultText(reply)).some((topic) => topic === 'bug' || topic === 'internal')
    ? unknown('failed on a new record.', 'Fix that failure, and run again.')
    : unknown('refused to change a new record.', PREPARE_A_RECORD);
}

/** The readers that show the record. */
async function listsOf(fixture: RecordFixture, made: CreatedRecord): Promise<string> {
  const names: string[] = [];
  for (const tool of fixture.others) if (shows(await fixture.lookWith(tool, made), made)) names.push(tool.name);
  return names.join();
}

/** The fields that differ, each with its new value where that is the same in every run. */
function differences(before: View, after: View): string[] {
  return Object.entries(after.fields).flatMap(([name, value]) => {
    const isSteady = !MOVING_FIELD.test(stemsOf(name).join(' ')) && !(dateIn(value) && before.fields[name]);
    if (!isSteady || withoutClocks(canonicalJson(value)) === withoutClocks(canonicalJson(before.fields[name])))
      return [];
    return /^[a-z_ -]{1,20}$/i.test(textOf(value)) ? `${name} to ${textOf(value)}` : name;
  });
}

/** A record that is known by its name must then be found under the new one, and no longer under the old. */
async function checkMove(
  fixture: RecordFixture,
  tool: Tool,
  made: CreatedRecord,
  [from, to]: string[],
): Promise<Outcome> {
  const value = fixture.mark();
  const draft = made.key && (await fixture.aim(tool, made, from, { [to ?? '']: value }));
  if (!made.key || !draft) return NOT_AIMED;
  const call = await fixture.context.call(tool, draft, true);
  if (!claimsDone(call)) return notDone(call);
  const old = { ...made };
  made.facts = made.facts.map((fact) => (fact.value === old.key?.value ? { ...fact, value } : fact));
  made.key = { ...made.key, value };
  const [there, here] = [await fixture.lookUntil(made, (look) => shows(look, made)), await fixture.look(old)];
  const [arrived, stayed] = [shows(there, made), here?.direct === true && shows(here, old)];
  if (!arrived) Object.assign(made, old);
  if (stayed)
    return fail(
      'probe-change',
      `reports success, but the record ${arrived ? 'is still under its old name too' : 'has not moved'}.`,
      arrived ? 'medium' : 'high',
    );
  return arrived
    ? pass('gives the record its new name.')
    : unknown('moved a record that could not be found again.', DECLARE_PAIR);
}

/** Does a tool that takes little more than a key change the record that it names? */
async function probeChange(fixture: RecordFixture, tool: Tool): Promise<Outcome[] | null> {
  const made = await fixture.create();
  const before = await fixture.view(made);
  if (!before) return [unknown('could not be tried, since a new record was not read back.', DECLARE_PAIR)];
  const ends = [inputLike(tool, OLD_VALUE), inputLike(tool, NEW_VALUE)].filter((name) => name !== undefined);
  if (fixture.pairing.movers.includes(tool) && !made.id && ends.length === 2)
    return [await checkMove(fixture, tool, made, ends)];
  // The update probe has one that sets a field.
  const isRequired = (input: string): boolean => tool.fields.some(({ name, required }) => required && name === input);
  if (
    !fixture.pairing.movers.includes(tool) &&
    changesOf(tool, made, before, () => '').some(({ input }) => isRequired(input))
  )
    return null;

  const lists = await listsOf(fixture, made);
  const draft = await fixture.aim(tool, made, undefined);
  if (!draft) return [NOT_AIMED];
  const call = await fixture.context.call(tool, draft, true);
  if (!claimsDone(call)) return [notDone(call)];
  const after = await fixture.view(made, (view) => !looksTheSame(view, before));
  if (!looksTheSame(after, before) || (await listsOf(fixture, made)) !== lists) {
    const changed = after ? differences(before, after).slice(0, 4) : [];
    return [pass('changes the record.', 'medium'), ...changed.map((what) => observed(what, `sets ${what}.`))];
  }
  const stems = [mainVerb(tool), ...stemsOf(tool.name).slice(0, 1)].map((verb) => verb.replace(/e$/, ''));
  const field = Object.keys(before.fields).find((name) =>
    stemsOf(name).some((word) => stems.some((stem) => stem.length > 3 && word.startsWith(stem))),
  );
  const isOff = field !== undefined && !before.fields[field];
  // A flag that we left off may be what it was told to store.
  const mayBeNoOp = UNDOES.test(mainVerb(tool)) || draft.inputs.some(({ origin }) => origin === 'schema');
  if (isOff && !mayBeNoOp)
    return [fail('probe-change', `reports success, but ${fixture.reader?.name} shows ${field} as it was.`, 'medium')];
  if (mainVerb(tool).startsWith('un')) return [unknown('had nothing to undo in a new record.', PREPARE_A_RECORD)];
  return [unknown('was not seen to change the record.', 'Have a read tool show the field that it changes.')];
}
