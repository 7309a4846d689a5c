import { succeeded } from '../../infer/replies/outcome.js';
import type { CreatedRecord } from '../calls/created-record.js';
import { claimsDone } from './core/context.js';
import { writeProbe } from './core/define.js';
import { fail, type ProbeOutcome, pass, toolLost, unknown } from './core/outcome.js';
import { shows } from './core/read-back.js';
import type { RecordFixture } from './core/record-fixture.js';

export const parallelWritesProbe = writeProbe({
  name: 'parallel-writes',
  // Overlapping writes can lose other records, so they come last.
  order: 90,
  tools: ({ create }) => [create],
  run: probeParallelWrites,
  rules: [
    {
      id: 'probe-parallel-writes',
      severity: 'error',
      summary: 'Overlapping writes all succeed, and some are lost. Agents call tools in parallel.',
      fix: 'Put the read, change and write of the store behind a lock or in a transaction.',
      evidence: 'each write was answered as a success',
    },
  ],
});

const WRITES = 8;

/** Are all of several overlapping writes there afterwards? Agents call tools in parallel. */
async function probeParallelWrites(fixture: RecordFixture): Promise<ProbeOutcome<'probe-parallel-writes'>> {
  const { caller } = fixture.context.means;
  const tool = fixture.pairing.create;
  // A write by itself comes first. If that is not found, a loss would say nothing about overlap.
  const alone = await fixture.create();
  if (!shows(await fixture.look(alone), alone))
    return unknown('wrote a record by itself that could not be read back.', 'See the round-trip probe.');

  const drafts = Array.from({ length: WRITES }, () => fixture.draft());
  if (!(await caller.permits(tool))) throw toolLost(tool);
  const calls = await Promise.all(drafts.map((draft) => caller.send({ tool, purpose: 'probe', draft })));
  if (calls.some(({ reply }) => reply.kind === 'closed' || reply.kind === 'timeout')) throw toolLost(tool);
  const accepted: CreatedRecord[] = [];
  for (const call of calls.filter(succeeded)) accepted.push(await fixture.register(call));
  const claimed = accepted.filter(({ call }) => claimsDone(call));
  if (claimed.length < 2) return pass('refuses overlapping writes, and so loses none.', 'medium');

  let lost = 0;
  for (const made of claimed) {
    const look = lost === 0 ? await fixture.lookUntil(made, (one) => shows(one, made)) : await fixture.look(made);
    if (shows(look, made)) continue;
    if (lost === 0 && !look?.direct && !(await showsBothEnds(fixture, alone))) {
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
async function showsBothEnds(fixture: RecordFixture, earlier: CreatedRecord): Promise<boolean> {
  const later = await fixture.create();
  return shows(await fixture.look(later), later) && shows(await fixture.look(earlier), earlier);
}
