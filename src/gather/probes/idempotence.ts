import { succeeded } from '../../evidence/outcome.js';
import type { Tool } from '../../evidence/tool.js';
import { fail, type Outcome, pass, unknown } from './probe.js';
import { steadyText } from './records.js';
import type { Made, Store } from './store.js';

const SECOND_EFFECT = 'is marked idempotent, yet the same call a second time';
const NOT_AIMED = unknown(
  'could not be run twice on a record of this run.',
  'Declare it under probes.pairs in the config.',
);

async function state(store: Store, made: Made): Promise<string | null> {
  const look = await store.look(made);
  return look && steadyText(look.call);
}

/** Does a tool that is marked idempotent leave things as they are when it is called again? */
export async function probeIdempotence(store: Store, tool: Tool): Promise<Outcome | null> {
  if (!tool.hints.idempotent) return null;
  const { create, remove, declared } = store.pairing;
  const draft = store.draft();
  const made = await store.create(draft);
  // A second delete shows its effect, if any, on another record.
  const watched = tool === remove ? await store.create() : made;
  const aimed =
    tool === create ? draft : store.aim(tool, made, tool === remove ? declared?.deleteKey : declared?.updateKey);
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
    await store.bench.call(tool, aimed.arguments, aimed.inputs);
  }
  if ((await state(store, watched)) !== once)
    return fail('probe-idempotence', `${SECOND_EFFECT} changes what ${store.reader?.name} returns.`);
  return pass('had no second effect.', tool === remove ? 'medium' : 'high');
}
