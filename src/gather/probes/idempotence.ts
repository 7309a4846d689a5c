import { succeeded } from '../../evidence/outcome.js';
import type { Tool } from '../../evidence/tool.js';
import { contentOf, type Made } from './made.js';
import { fail, type Outcome, pass, unknown } from './probe.js';
import { steadyText } from './records.js';
import type { Store } from './store.js';
import { inputFor } from './update.js';

const MAX_FIELDS = 2;
const SECOND_EFFECT = 'is marked idempotent, yet the same call a second time';
const NOT_AIMED = unknown(
  'could not be run twice on a record of this run.',
  'Declare it under probes.pairs in the config.',
);

async function state(store: Store, made: Made): Promise<string | null> {
  const look = await store.look(made);
  return look && steadyText(look.call);
}

/** The first call may have moved our record, or freed its ID for another. */
async function canRepeat(store: Store, tool: Tool, made: Made): Promise<boolean> {
  if (tool === store.pairing.remove) return store.canDeleteAgain(made);
  const id = made.id?.value;
  return id === undefined || ((await store.confirmId(made)) && made.id?.value === id);
}

/** Does a tool that is marked idempotent leave things as they are when it is called again? */
export async function probeIdempotence(store: Store, tool: Tool): Promise<Outcome | null> {
  if (!tool.hints.idempotent) return null;
  const { create, remove } = store.pairing;
  const example = store.made.at(-1);
  // An update of no field could have no effect either time, and one field can hide what happens to another.
  const names = tool === create || tool === remove || !example ? [] : contentOf(example).map(({ name }) => name);
  const fields = names.filter((name) => inputFor(tool, name)).slice(0, MAX_FIELDS);
  const outcomes: Outcome[] = [];
  for (const field of fields.length > 0 ? fields : [null]) outcomes.push(await callTwice(store, tool, field));
  return outcomes.find(({ verdict }) => verdict === 'fail') ?? outcomes[0] ?? null;
}

async function callTwice(store: Store, tool: Tool, field: string | null): Promise<Outcome> {
  const { create, remove, declared } = store.pairing;
  const draft = store.draft();
  const made = await store.create(draft);
  // A second delete shows its effect, if any, on another record.
  const watched = tool === remove ? await store.create() : made;
  const sent = [...made.values, made.key].find((one) => one?.name === field);
  const change = sent ? { [inputFor(tool, sent.name) ?? sent.name]: sent.value } : {};
  const aimed =
    tool === create
      ? draft
      : await store.aim(tool, made, tool === remove ? declared?.deleteKey : declared?.updateKey, change);
  if (!aimed || !succeeded(made.call)) return NOT_AIMED;
  if (tool !== create && !succeeded(await store.bench.call(tool, aimed.arguments, aimed.inputs))) return NOT_AIMED;
  made.deleted ||= tool === remove;

  const once = await state(store, watched);
  if (once === null || once !== (await state(store, watched)))
    return unknown('has records that change between reads.', 'Run it on data that holds still.');
  if (tool === create) {
    const twin = await store.create(draft);
    if (twin.id) return fail('probe-idempotence', `${SECOND_EFFECT} makes a second record.`);
  } else {
    if (!(await canRepeat(store, tool, made))) return NOT_AIMED;
    await store.bench.call(tool, aimed.arguments, aimed.inputs);
  }
  if ((await state(store, watched)) !== once)
    return fail('probe-idempotence', `${SECOND_EFFECT} changes what ${store.reader?.name} returns.`);
  return pass('had no second effect.', tool === remove ? 'medium' : 'high');
}
