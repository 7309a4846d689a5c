import { type JsonObject, leaves, textOf } from '../../../base/json.js';
import { uniqueBy } from '../../../base/lists.js';
import { stemsOf } from '../../../base/words.js';
import { KEY_NOUN } from '../../../lexicon/inputs.js';
import { MOVING_FIELD } from '../../../lexicon/records.js';
import { isListTool } from '../../../mcp/effects/verbs.js';
import type { Tool } from '../../../mcp/protocol/tool.js';
import type { Call } from '../../evidence/types.js';
import { type InputModel, inputsFor } from '../../infer/model/inputs.js';
import { broughtData } from '../../infer/replies/answers.js';
import { type Fact, factsIn } from '../../infer/replies/facts.js';
import { succeeded } from '../../infer/replies/outcome.js';
import { recordIn, steadyText } from '../../infer/replies/records.js';
import { readDrafts } from '../arguments/read-draft.js';
import { inputProbe } from './core/define.js';
import { dateIn, normal } from './core/fields.js';
import { fail, MORE_RECORDS, observed, type ProbeOutcome, pass, unknown } from './core/outcome.js';
import type { ReadFixture } from './core/read-fixture.js';

export const lookupProbe = inputProbe({
  name: 'lookup',
  order: 25,
  inputs: keysOf,
  run: probeLookup,
  rules: [
    {
      id: 'probe-lookup',
      severity: 'error',
      summary:
        'Asked for one record by its key, a tool returns another. Where it only disagrees with the list about a field, it is a warning.',
      fix: 'Return the record that the key names, from the same store as the list.',
    },
  ],
});
type Outcome = ProbeOutcome<'probe-lookup'>;

const MAX_KEYS = 3;

/** The inputs that name what is to be returned, be it one key or a list of them. */
function keysOf(tool: Tool): InputModel[] {
  const lists = inputsFor(tool, 'other').filter(
    ({ slot }) => slot.type === 'array' && KEY_NOUN.test(stemsOf(slot.name).at(-1) ?? ''),
  );
  const scopes = isListTool(tool) ? [] : inputsFor(tool, 'scope').sort((a, b) => (b.depth ?? 0) - (a.depth ?? 0));
  const keys = [...inputsFor(tool, 'key'), ...lists].filter(({ required }) => required);
  return keys.length > 0 ? keys : scopes.filter(({ required }) => required).slice(0, 1);
}

interface Asked {
  fact: Fact;
  call: Call;
}

async function askByKeys(fixture: ReadFixture, { slot }: InputModel): Promise<Asked[]> {
  const { knowledge, marker } = fixture.context.means;
  const drafts = [...readDrafts(fixture.tool, knowledge)].flatMap((draft) => {
    const { fact } = draft.chosen.get(slot.path) ?? draft.chosen.get(`${slot.path}[]`) ?? {};
    // A record of this run may have been changed or deleted since it was listed.
    return fact && draft.valid && !draft.isLongShot && !`${fact.value} ${fact.record}`.includes(marker)
      ? { fact, draft }
      : [];
  });
  const asked: Asked[] = [];
  for (const { fact, draft } of uniqueBy(drafts, ({ fact }) => fact.value).slice(0, MAX_KEYS)) {
    const call = await fixture.ask(draft);
    if (succeeded(call) && broughtData(call)) asked.push({ fact, call });
  }
  return asked;
}

/** A field that two replies give different values, beyond their forms or a text that one of them cuts short. */
function disputedField(listed: JsonObject, got: JsonObject): string | undefined {
  return Object.keys(listed).find((name) => {
    const [a, b] = [listed[name], got[name]];
    if (
      typeof a !== typeof b ||
      typeof a === 'object' ||
      MOVING_FIELD.test(stemsOf(name).join(' ')) ||
      dateIn(a) ||
      dateIn(b)
    )
      return false;
    const [one, other] = [normal(a), normal(b)];
    return typeof a === 'string' ? !one.includes(other) && !other.includes(one) && one.length < 80 : a !== b;
  });
}

/** The record as its list gives it now. */
async function relisted({ context, earlier }: ReadFixture, fact: Fact): Promise<Fact | undefined> {
  const list = context.means.readers.find(({ name }) => name === fact.from);
  const isIt = (one: Fact): boolean => one.value === fact.value && one.field.join() === fact.field.join();
  const source = list && earlier.get(list.name)?.find((call) => succeeded(call) && factsIn(call, list).some(isIt));
  return source ? factsIn(await context.call(list, source), list).find(isIt) : undefined;
}

/** Does a key give the record that it names, as the list shows it? */
async function probeLookup(fixture: ReadFixture, input: InputModel): Promise<Outcome[]> {
  const { name } = input.slot;
  const asked = await askByKeys(fixture, input);
  const outcomes: Outcome[] = [];
  for (const { fact, call } of asked.filter((one) => one.call.inputs.some(({ origin }) => origin === 'listed'))) {
    const field = Object.keys(fact.fields).find((key) => fact.fields[key] === fact.value) ?? '';
    const record = recordIn(call);
    const got = textOf(record[field] ?? fact.value);
    // A record that belongs to the one asked for, such as its last run, has an ID of its own and names the other.
    const isAnother =
      got !== textOf(fact.value) && !leaves(record).some(({ value }) => textOf(value) === textOf(fact.value));
    if (isAnother && typeof record[field] === typeof fact.value && (await relisted(fixture, fact)))
      return [fail('probe-lookup', `returns another record than the one that ${name} names.`)];
    if (textOf(record[field]) !== textOf(fact.value)) continue;
    const disputed = disputedField(fact.fields, record);
    if (!disputed) outcomes.push(observed('list', `agrees with ${fact.from} about a record.`));
    else if (
      (await relisted(fixture, fact))?.fields[disputed] === fact.fields[disputed] &&
      (await fixture.holdsStill(call))
    )
      return [fail('probe-lookup', `and ${fact.from} disagree about the ${disputed} of one record.`, 'medium')];
  }
  // An answer may repeat the key, whatever it is about.
  const answers = asked.map(({ call }) =>
    asked.reduce((text, { fact }) => text.replaceAll(textOf(fact.value), ''), steadyText(call)),
  );
  if (new Set(answers).size < 2)
    return [unknown(`was not seen to give two records for two values of ${name}.`, MORE_RECORDS)];
  const holds = (call: Call, { value }: Fact): boolean =>
    typeof value === 'string' && value.length > 3 && steadyText(call).includes(value);
  const isNamed = asked.every(({ call, fact }) => holds(call, fact));
  const isAlone =
    isNamed && asked.every(({ call, fact }) => asked.every((other) => other.fact === fact || !holds(call, other.fact)));
  return [
    pass(`gives each value of ${name} an answer of its own.`, 'medium'),
    ...outcomes.slice(0, 1),
    ...(isNamed ? [observed('named', `returns the record that ${name} names.`)] : []),
    ...(isAlone ? [observed('alone', `returns no other record than the one that ${name} names.`)] : []),
  ];
}
