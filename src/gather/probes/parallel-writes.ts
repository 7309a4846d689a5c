import { succeeded } from '../../evidence/outcome.js';
import { type Made, shows } from './made.js';
import { claimsDone, fail, type Outcome, pass, toolLost, unknown } from './probe.js';
import type { Store } from './store.js';

const WRITES = 8;

/** Are all of several overlapping writes there afterwards? Agents call tools in parallel. */
export async function probeParallelWrites(store: Store): Promise<Outcome> {
  const { caller } = store.bench;
  const tool = store.pairing.create;
  // A write by itself comes first. If that is not found, a loss would say nothing about overlap.
  const alone = await store.create();
  if (!shows(await store.look(alone), alone))
    return unknown('wrote a record by itself that could not be read back.', 'See the round-trip probe.');

  const drafts = Array.from({ length: WRITES }, () => store.draft());
  if (!(await caller.permits(tool))) throw toolLost(tool);
  const calls = await Promise.all(drafts.map((draft) => caller.send({ tool, purpose: 'probe', draft })));
  if (calls.some(({ reply }) => reply.kind === 'closed' || reply.kind === 'timeout')) throw toolLost(tool);
  const accepted: Made[] = [];
  for (const call of calls.filter(succeeded)) accepted.push(await store.register(call));
  const claimed = accepted.filter(({ call }) => claimsDone(call));
  if (claimed.length < 2) return pass('refuses overlapping writes, and so loses none.', 'medium');

  let lost = 0;
  for (const made of claimed) {
    const look = lost === 0 ? await store.lookUntil(made, (one) => shows(one, made)) : await store.look(made);
    if (shows(look, made)) continue;
    if (lost === 0 && !look?.direct && !(await showsBothEnds(store, alone))) {
      return unknown(
        'has a list too long to show every new record.',
        'Declare a reader that takes a key under probes.pairs.',
      );
    }

    lost++;
  }
  if (lost === 0) return pass(`kept all of ${claimed.length} overlapping writes.`);
  return fail(
    'probe-parallel-writes',
    `reports success for ${claimed.length} overlapping writes, and loses some of them.`,
  );
}

/** A list that shows a record from before the writes and one from after them has not cut off those between. */
async function showsBothEnds(store: Store, earlier: Made): Promise<boolean> {
  const later = await store.create();
  return shows(await store.look(later), later) && shows(await store.look(earlier), earlier);
}
