import { succeeded } from '../../evidence/outcome.js';
import { fail, type Outcome, pass, ToolLost, unknown } from './probe.js';
import { rowsIn } from './records.js';
import type { Made, Store } from './store.js';

const WRITES = 8;
const FULL_PAGE = 20;

/** Are all of several overlapping writes there afterwards? Agents call tools in parallel. */
export async function probeParallelWrites(store: Store): Promise<Outcome> {
  const { caller } = store.bench;
  const tool = store.pairing.create;
  // A write by itself comes first. If that is not found, a loss would say nothing about overlap.
  const alone = await store.create();
  if (!store.shows(await store.look(alone), alone))
    return unknown('wrote a record by itself that could not be read back.', 'See the round-trip probe.');

  const drafts = Array.from({ length: WRITES }, () => store.draft());
  const calls = await Promise.all(drafts.map((draft) => caller.send({ tool, purpose: 'probe', draft })));
  if (calls.some(({ reply }) => reply.kind === 'closed' || reply.kind === 'timeout')) throw new ToolLost(tool.name);
  const accepted: Made[] = [];
  for (const call of calls.filter(succeeded)) accepted.push(await store.register(call));
  if (accepted.length < 2) return pass('refuses overlapping writes, and so loses none.', 'medium');

  let lost = 0;
  for (const made of accepted) {
    const look = lost === 0 ? await store.lookUntil(made, (one) => store.shows(one, made)) : await store.look(made);
    if (store.shows(look, made)) continue;
    if (look && !look.direct && rowsIn(look.call).rows.length >= FULL_PAGE && !(await showsNewest(store))) {
      return unknown(
        'has a list too long to show every new record.',
        'Declare a reader that takes a key under probes.pairs.',
      );
    }
    // Its ID may have gone to another of these records, so nothing is deleted by it.
    made.deleted = true;
    lost++;
  }
  if (lost === 0) return pass(`kept all of ${accepted.length} overlapping writes.`);
  return fail(
    'probe-parallel-writes',
    `reports success for ${accepted.length} overlapping writes, and loses some of them.`,
  );
}

async function showsNewest(store: Store): Promise<boolean> {
  const made = await store.create();
  return (
    store.shows(await store.look(made), made) &&
    store.shows(await store.look(store.made[0] ?? made), store.made[0] ?? made)
  );
}
