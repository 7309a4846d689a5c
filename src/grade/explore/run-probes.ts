import { uniqueBy } from '../../base/lists.js';
import type { Tool } from '../../mcp/protocol/tool.js';
import type { LeftBehind, ProbeRecord } from '../evidence/types.js';
import { saysNotFound } from '../infer/replies/error-words.js';
import { succeeded } from '../infer/replies/outcome.js';
import type { WriteCalls } from './calls/write-calls.js';
import { type CreatedRecord, type ReadBack, shows } from './probes/core/created-record.js';
import type { ReadProbe, WriteProbe } from './probes/core/define.js';
import type { Pairing } from './probes/core/pairing.js';
import { claimsDone, type ProbeContext, ProbeStopped, unknown } from './probes/core/probe.js';
import { RecordFixture } from './probes/core/record-fixture.js';
import { mentionsMore, rowsIn } from './probes/core/records.js';
import * as probes from './probes/index.js';
import { DECLARE_PAIR } from './probes/round-trip.js';

const PROBES: (ReadProbe | WriteProbe)[] = Object.values(probes).sort((a, b) => a.order - b.order);

/** A writer that may not be probed, and what would let it be. */
export interface HeldBack {
  tool: Tool;
  step: string;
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
      for (const { name, tools, findsReader, run } of PROBES.filter((probe) => probe.kind === 'write'))
        for (const tool of tools(fixture.pairing))
          await context.run(name, tool, async () => (findsReader || fixture.reader ? run(fixture, tool) : unread));
    }
    for (const { tool, step } of heldBack)
      await context.run(probes.roundTripProbe.name, tool, async () =>
        unknown('was not probed.', `${step}, on an instance that can be thrown away.`),
      );
    for (const { name, run } of PROBES.filter((probe) => probe.kind === 'read'))
      for (const tool of context.readers) await context.run(name, tool, () => run(context, tool));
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
