import { uniqueBy } from '../../../base/lists.js';
import type { Tool } from '../../../mcp/protocol/tool.js';
import type { LeftBehind, ProbeName, ProbeRecord } from '../../evidence/types.js';
import { saysNotFound } from '../../infer/replies/error-words.js';
import { succeeded } from '../../infer/replies/outcome.js';
import type { WriteCalls } from '../calls/write-calls.js';
import { probeBound } from './bound.js';
import { type CreatedRecord, type ReadBack, shows } from './created-record.js';
import { probeDelete } from './delete.js';
import { probeFilter } from './filter.js';
import { probeIdempotence } from './idempotence.js';
import { probeOverwrite } from './overwrite.js';
import { probePaging } from './paging.js';
import type { Pairing } from './pairing.js';
import { probeParallelWrites } from './parallel-writes.js';
import { claimsDone, type ProbeContext, type ProbeOutcome, ProbeStopped, unknown } from './probe.js';
import { probeReadOnly } from './read-only.js';
import { RecordFixture } from './record-fixture.js';
import { mentionsMore, rowsIn } from './records.js';
import { DECLARE_PAIR, probeRoundTrip } from './round-trip.js';
import { probeUpdate } from './update.js';

const READ_PROBES: [ProbeName, (context: ProbeContext, tool: Tool) => Promise<ProbeOutcome | null>][] = [
  ['bound', probeBound],
  ['paging', probePaging],
  ['filter', probeFilter],
  ['read-only', probeReadOnly],
];

/** A writer that may not be probed, and what would let it be. */
export interface HeldBack {
  tool: Tool;
  step: string;
}

type Step = [ProbeName, Tool, () => Promise<ProbeOutcome | null>];

/** The probes that need a reader, which the round trip finds. Overlapping writes can lose other records, so they come last. */
function laterSteps(fixture: RecordFixture): Step[] {
  const { create, update, remove, changers } = fixture.pairing;
  const idempotent = [create, ...changers, ...(remove ? [remove] : [])].filter(({ hints }) => hints.idempotent);
  return [
    ['overwrite', create, () => probeOverwrite(fixture)],
    ...(update ? [['update', update, () => probeUpdate(fixture, update)] satisfies Step] : []),
    ...(remove ? [['delete', remove, () => probeDelete(fixture, remove)] satisfies Step] : []),
    ...idempotent.map((tool): Step => ['idempotence', tool, () => probeIdempotence(fixture, tool)]),
    ['parallel-writes', create, () => probeParallelWrites(fixture)],
  ];
}

/** A partial list proves nothing, and neither does another record that now has the same ID. */
function provesGone(look: ReadBack | null, made: CreatedRecord): boolean {
  if (!look) return false;
  if (look.direct) return !made.id || !succeeded(look.call) || saysNotFound(look.text);
  return rowsIn(look.call).rows.length === 0 || !mentionsMore(look.call);
}

export class Probes {
  private readonly fixtures: RecordFixture[];

  constructor(
    private readonly context: ProbeContext,
    pairings: Pairing[],
    private readonly writes: WriteCalls,
  ) {
    this.fixtures = pairings.map((pairing) => new RecordFixture(context, pairing, writes));
  }

  /** Writing comes first, so that the read probes have records. */
  async run(heldBack: HeldBack[]): Promise<ProbeRecord[]> {
    const { context } = this;
    const unread = unknown('could not be probed, since no record was read back.', DECLARE_PAIR);
    for (const fixture of this.fixtures) {
      await context.run('round-trip', fixture.pairing.create, () => probeRoundTrip(fixture));
      for (const [probe, tool, work] of laterSteps(fixture))
        await context.run(probe, tool, async () => (fixture.reader ? work() : unread));
    }
    for (const { tool, step } of heldBack)
      await context.run('round-trip', tool, async () =>
        unknown('was not probed.', `${step}, on an instance that can be thrown away.`),
      );
    for (const [probe, work] of READ_PROBES) {
      for (const tool of context.readers) await context.run(probe, tool, () => work(context, tool));
    }
    return context.results;
  }

  /** Deletes what this run wrote, newest first, and resolves to what is still there. */
  async cleanUp(): Promise<LeftBehind[]> {
    const ordinary = this.context.caller.calls.filter((call) => call.purpose !== 'probe' && succeeded(call));
    const left: LeftBehind[] = [];
    const quietly = <T>(work: Promise<T>): Promise<T | null> =>
      work.catch((error) => (error instanceof ProbeStopped ? null : Promise.reject(error)));
    for (const fixture of this.fixtures.toReversed()) {
      for (const call of ordinary.filter(({ tool }) => tool === fixture.pairing.create.name))
        await quietly(fixture.register(call, this.writes.idsOf(call)));
      for (const made of fixture.made.toReversed().filter(({ deleted }) => !deleted)) {
        await quietly(fixture.remove(made));
      }
    }
    for (const fixture of this.fixtures) {
      for (const made of fixture.made.filter(({ call }) => succeeded(call))) {
        const look = await quietly(fixture.look(made));

        const remains = shows(look, made) || (!made.deleted && claimsDone(made.call) && !provesGone(look, made));
        const key = made.key?.value ?? made.id?.value ?? made.values[0]?.value ?? this.writes.marker;
        if (remains) left.push({ tool: fixture.pairing.create.name, key: String(key).slice(0, 60) });
      }
    }
    return uniqueBy(left, ({ tool, key }) => `${tool} ${key}`);
  }
}
