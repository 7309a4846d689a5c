import { uniqueBy } from '../../base/lists.js';
import { saysNotFound } from '../../evidence/errors/words.js';
import { succeeded } from '../../evidence/outcome.js';
import type { Tool } from '../../evidence/tool.js';
import type { LeftBehind, ProbeName, ProbeRecord } from '../../evidence/types.js';
import type { WriteCalls } from '../write-calls.js';
import { probeBound } from './bound.js';
import { probeDelete } from './delete.js';
import { probeFilter } from './filter.js';
import { probeIdempotence } from './idempotence.js';
import { type Look, type Made, shows } from './made.js';
import { probeOverwrite } from './overwrite.js';
import { probePaging } from './paging.js';
import type { Pairing } from './pairing.js';
import { probeParallelWrites } from './parallel-writes.js';
import { type Bench, claimsDone, type Outcome, ProbeStopped, unknown } from './probe.js';
import { probeReadOnly } from './read-only.js';
import { mentionsMore, rowsIn } from './records.js';
import { DECLARE_PAIR, probeRoundTrip } from './round-trip.js';
import { Store } from './store.js';
import { probeUpdate } from './update.js';

const READ_PROBES: [ProbeName, (bench: Bench, tool: Tool) => Promise<Outcome | null>][] = [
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

type Step = [ProbeName, Tool, () => Promise<Outcome | null>];

/** The probes that need a reader, which the round trip finds. Overlapping writes can lose other records, so they come last. */
function laterSteps(store: Store): Step[] {
  const { create, update, remove, changers } = store.pairing;
  const idempotent = [create, ...changers, ...(remove ? [remove] : [])].filter(({ hints }) => hints.idempotent);
  return [
    ['overwrite', create, () => probeOverwrite(store)],
    ...(update ? [['update', update, () => probeUpdate(store, update)] satisfies Step] : []),
    ...(remove ? [['delete', remove, () => probeDelete(store, remove)] satisfies Step] : []),
    ...idempotent.map((tool): Step => ['idempotence', tool, () => probeIdempotence(store, tool)]),
    ['parallel-writes', create, () => probeParallelWrites(store)],
  ];
}

/** A partial list proves nothing, and neither does another record that now has the same ID. */
function provesGone(look: Look | null, made: Made): boolean {
  if (!look) return false;
  if (look.direct) return !made.id || !succeeded(look.call) || saysNotFound(look.text);
  return rowsIn(look.call).rows.length === 0 || !mentionsMore(look.call);
}

export class Probes {
  private readonly stores: Store[];

  constructor(
    private readonly bench: Bench,
    pairings: Pairing[],
    private readonly writes: WriteCalls,
  ) {
    this.stores = pairings.map((pairing) => new Store(bench, pairing, writes));
  }

  /** Writing comes first, so that the read probes have records. */
  async run(heldBack: HeldBack[]): Promise<ProbeRecord[]> {
    const { bench } = this;
    const unread = unknown('could not be probed, since no record was read back.', DECLARE_PAIR);
    for (const store of this.stores) {
      await bench.run('round-trip', store.pairing.create, () => probeRoundTrip(store));
      for (const [probe, tool, work] of laterSteps(store))
        await bench.run(probe, tool, async () => (store.reader ? work() : unread));
    }
    for (const { tool, step } of heldBack)
      await bench.run('round-trip', tool, async () =>
        unknown('was not probed.', `${step}, on an instance that can be thrown away.`),
      );
    for (const [probe, work] of READ_PROBES) {
      for (const tool of bench.readers) await bench.run(probe, tool, () => work(bench, tool));
    }
    return bench.results;
  }

  /** Deletes what this run wrote, newest first, and resolves to what is still there. */
  async cleanUp(): Promise<LeftBehind[]> {
    const ordinary = this.bench.caller.calls.filter((call) => call.purpose !== 'probe' && succeeded(call));
    const left: LeftBehind[] = [];
    const quietly = <T>(work: Promise<T>): Promise<T | null> =>
      work.catch((error) => (error instanceof ProbeStopped ? null : Promise.reject(error)));
    for (const store of this.stores.toReversed()) {
      for (const call of ordinary.filter(({ tool }) => tool === store.pairing.create.name))
        await quietly(store.register(call, this.writes.idsOf(call)));
      for (const made of store.made.toReversed().filter(({ deleted }) => !deleted)) {
        await quietly(store.remove(made));
      }
    }
    for (const store of this.stores) {
      for (const made of store.made.filter(({ call }) => succeeded(call))) {
        const look = await quietly(store.look(made));

        const remains = shows(look, made) || (!made.deleted && claimsDone(made.call) && !provesGone(look, made));
        const key = made.key?.value ?? made.id?.value ?? made.values[0]?.value ?? this.writes.marker;
        if (remains) left.push({ tool: store.pairing.create.name, key: String(key).slice(0, 60) });
      }
    }
    return uniqueBy(left, ({ tool, key }) => `${tool} ${key}`);
  }
}
