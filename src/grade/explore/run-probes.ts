import { groupBy, uniqueBy } from '../../base/lists.js';
import { readingFormOf } from '../../mcp/effects/reading-calls.js';
import { classify } from '../../mcp/effects/tool-class.js';
import type { Tool } from '../../mcp/protocol/tool.js';
import type { Call, LeftBehind, ProbeRecord } from '../evidence/types.js';
import { saysNotFound } from '../infer/replies/error-words.js';
import { isTestStep, succeeded } from '../infer/replies/outcome.js';
import { mentionsMore, recordsIn } from '../infer/replies/records.js';
import type { Readers } from './calls/assigned-ids.js';
import type { CreatedRecord } from './calls/created-record.js';
import { overlap } from './calls/overlap.js';
import type { WriteCalls } from './calls/write-calls.js';
import { claimsDone, ProbeContext, type ProbeMeans } from './probes/core/context.js';
import type { InputProbe, ReadProbe, WriteProbe } from './probes/core/define.js';
import type { ProbeOutcome } from './probes/core/outcome.js';
import { DECLARE_PAIR, ProbeStopped, unknown } from './probes/core/outcome.js';
import type { Pairing } from './probes/core/pairing.js';
import { type ReadBack, shows } from './probes/core/read-back.js';
import { ReadFixture } from './probes/core/read-fixture.js';
import { RecordFixture } from './probes/core/record-fixture.js';
import type { ProbeSettings } from './probes/core/settings.js';
import * as probes from './probes/index.js';

const PROBES: (InputProbe | ReadProbe | WriteProbe)[] = Object.values(probes).sort((a, b) => a.order - b.order);
/** Of one tool, for one probe. Any more are reported as not tried. */
const MAX_INPUTS = 12;

export interface ProbePlan {
  settings: ProbeSettings;
  allowsWrites: boolean;
  pairings: Pairing[];
  /** Writers that may not be probed, each with what would let it be. */
  heldBack: { tool: Tool; step: string }[];
}

/** A partial list proves nothing, and neither does another record that now has the same ID. */
function provesGone(look: ReadBack | null, made: CreatedRecord): boolean {
  if (!look) return false;
  if (look.direct) return !made.id || !succeeded(look.call) || saysNotFound(look.text);
  // A list may hide a record that is done or archived. A child may have gone with its parent.
  if (made.wasSeen && made.parents.length === 0) return false;
  return recordsIn(look.call).rows.length === 0 || !mentionsMore(look.call);
}

const quietly = <T>(work: Promise<T>): Promise<T | null> =>
  work.catch((error) => (error instanceof ProbeStopped ? null : Promise.reject(error)));

export class Probes {
  private readonly context: ProbeContext;
  private readonly fixtures: RecordFixture[];
  private readonly left: LeftBehind[] = [];
  /** By each record that was looked for after the clean-up, whether it is still there. */
  private readonly remains = new Map<CreatedRecord, boolean>();
  /** Records that are gone, although their marks are still shown, as when one call made two. */
  private readonly traces: CreatedRecord[] = [];

  constructor(
    readers: Readers,
    private readonly plan: ProbePlan,
    private readonly writes: WriteCalls,
  ) {
    const means: ProbeMeans = {
      ...readers,
      ...plan,
      marker: writes.ledger.marker,
      leave: (one) => this.left.push(one),
    };
    this.context = new ProbeContext(means);
    this.fixtures = plan.pairings.map((pairing) => new RecordFixture(this.context, pairing, writes));
  }

  /** Writing comes first, so that the read probes have records. */
  async run(): Promise<void> {
    const { context } = this;
    const { caller, readers } = context.means;
    await this.probeWrites();
    // A step of the user's may act, and is never repeated.
    const earlier = groupBy(
      caller.calls.filter((call) => !isTestStep(call)),
      ({ tool }) => tool,
    );
    // The inputs of a tool with several operations may belong to any of them.
    const probed = readers.filter((tool) => classify(tool).kind === 'read' || !readingFormOf(tool)?.choices);
    const results = await overlap(caller, probed, async (tool, lane) => {
      const fixture = new ReadFixture(new ProbeContext(context.means, lane), tool, earlier);
      await this.probeInputs(fixture);
      await this.probeTool(fixture, false);
      return fixture.context.results;
    });
    for (const result of results.flat()) context.results.push(result);
    for (const tool of probed) await this.probeTool(new ReadFixture(context, tool, earlier), true);
  }

  private async probeWrites(): Promise<void> {
    const { context } = this;
    // Whatever would settle the probe that found no reader settles the others too.
    const unread = ({ pairing }: RecordFixture): ProbeOutcome =>
      unknown(
        'could not be probed, since no record was read back.',
        context.results.find(({ tool }) => tool === pairing.create.name)?.settle ?? DECLARE_PAIR,
      );
    const untried: [{ probe: string; tool: string }, RecordFixture][] = [];
    for (const fixture of this.fixtures)
      for (const { name, tools, findsReader, run } of PROBES.filter((probe) => probe.kind === 'write'))
        for (const tool of tools(fixture.pairing)) {
          const what = { probe: name, tool: tool.name };
          if (findsReader || fixture.reader) await context.run(what, () => run(fixture, tool));
          else untried.push([what, fixture]);
        }
    // A tool that serves two kinds of record may have been probed with the other.
    for (const [what, fixture] of untried)
      if (!context.results.some(({ probe, tool }) => probe === what.probe && tool === what.tool))
        await context.run(what, async () => unread(fixture));
    for (const { tool, step } of this.plan.heldBack)
      await context.run({ probe: probes.roundTripProbe.name, tool: tool.name }, async () =>
        unknown('was not probed.', `${step}, on an instance that can be thrown away.`),
      );
  }

  private async probeInputs(fixture: ReadFixture): Promise<void> {
    const { context, tool } = fixture;
    for (const { name, inputs, run } of PROBES.filter((probe) => probe.kind === 'input'))
      for (const [at, input] of inputs(tool, this.plan.settings).entries())
        await context.run({ probe: name, tool: tool.name, input: input.slot.path }, async () =>
          at < MAX_INPUTS
            ? run(fixture, input)
            : unknown(`has more inputs than are probed, and ${input.slot.name} was not.`, 'Split the tool.'),
        );
  }

  private async probeTool(fixture: ReadFixture, isAlone: boolean): Promise<void> {
    for (const probe of PROBES)
      if (probe.kind === 'read' && (probe.isAlone ?? false) === isAlone)
        await fixture.context.run({ probe: probe.name, tool: fixture.tool.name }, () => probe.run(fixture));
  }

  /** Deletes what this run wrote, newest first, and looks at what is still there. */
  async cleanUp(): Promise<void> {
    for (const fixture of this.fixtures.toReversed())
      for (const made of fixture.made.toReversed().filter(({ deleted }) => !deleted))
        await quietly(fixture.remove(made));
    for (const fixture of this.fixtures)
      for (const made of fixture.made.filter(({ call }) => succeeded(call))) {
        const look = await quietly(fixture.look(made));
        this.remains.set(
          made,
          shows(look, made) || (!made.deleted && claimsDone(made.call) && !provesGone(look, made)),
        );
        if (!this.remains.get(made) && (await quietly(fixture.findElsewhere(made)))) this.traces.push(made);
      }
  }

  leftBehind(): LeftBehind[] {
    const { marker } = this.writes.ledger;
    const remaining = this.fixtures
      .flatMap(({ made }) => made)
      .filter((made) => this.remains.get(made) ?? (!made.deleted && claimsDone(made.call)));
    const traces = this.traces.map((made) => ({ ...made, id: null, deleteSucceeded: undefined }));
    const records = [...remaining, ...traces].map(({ tool, key, id, values, deleteSucceeded }) => ({
      tool: tool.name,
      key: String(key?.value ?? id?.value ?? values[0]?.value ?? marker)
        .replace(new RegExp(`(?<=${marker}\\S*)\\s.*`, 's'), '')
        .slice(0, 60),
      ...(deleteSucceeded && { deleted: true as const }),
    }));
    return uniqueBy([...records, ...this.left], ({ tool, key }) => `${tool} ${key}`);
  }

  /** The verdicts, each with the positions of its calls among `calls`. */
  records(calls: Call[]): ProbeRecord[] {
    const positions = new Map(calls.map((call, at) => [call, at]));
    return this.context.results.map((result) => ({
      ...result,
      calls: result.calls.flatMap((call) => positions.get(call) ?? []),
    }));
  }
}
