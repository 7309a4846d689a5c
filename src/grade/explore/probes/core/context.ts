import type { Json } from '../../../../base/json.js';
import { unique } from '../../../../base/lists.js';
import { excerpt } from '../../../../base/text.js';
import { readReply, statusOf } from '../../../../mcp/protocol/reply.js';
import type { Tool } from '../../../../mcp/protocol/tool.js';
import type { Call, LeftBehind, ProbeRecord } from '../../../evidence/types.js';
import { says } from '../../../infer/replies/error-words.js';
import { succeeded } from '../../../infer/replies/outcome.js';
import { hintsAtFailure } from '../../../infer/replies/quiet-failure.js';
import type { Arguments } from '../../arguments/variations.js';
import type { Readers } from '../../calls/assigned-ids.js';
import { isBroken, type Lane } from '../../calls/caller.js';
import { Disturbed } from '../../calls/overlap.js';
import { type ProbeOutcome, ProbeStopped, RUN_AGAIN, toolLost, unknown } from './outcome.js';
import type { ProbeSettings } from './settings.js';

/** A verdict with the calls behind it. */
export type Probed = Omit<ProbeRecord, 'calls'> & { calls: Call[] };

/** `null` where a probe does not apply. */
export type Outcomes<Id extends string> = ProbeOutcome<Id> | ProbeOutcome<Id>[] | null;

export interface ProbeMeans extends Readers {
  settings: ProbeSettings;
  /** In the text of every record that this run wrote. */
  marker: string;
  allowsWrites: boolean;
  /** Notes something that a probe made and that no tool will be asked to remove. */
  leave(left: LeftBehind): void;
}

/** What every probe works with: the means to call, and the log of verdicts. */
export class ProbeContext {
  readonly results: Probed[] = [];
  /** Earlier calls that the running probe rests on. */
  readonly cited: Call[] = [];

  constructor(
    readonly means: ProbeMeans,
    readonly lane: Lane = means.caller,
  ) {}

  /** Runs one probe, and records its verdicts with the calls that it made. */
  async run(what: Pick<ProbeRecord, 'probe' | 'tool' | 'input'>, work: () => Promise<Outcomes<string>>): Promise<void> {
    const { connection } = this.means.caller;
    const [start, { sessions }] = [this.lane.calls.length, connection];
    this.cited.length = 0;
    const found = await work().catch((error) =>
      error instanceof ProbeStopped ? unknown(error.message, error.settle) : Promise.reject(error),
    );
    const calls = unique([...this.cited, ...this.lane.calls.slice(start)]);
    for (const outcome of [found ?? []].flat()) {
      if (outcome.verdict === 'fail' && !this.lane.isAlone) throw new Disturbed();
      // What a server keeps for one session is gone with it.
      const isCutShort = outcome.verdict === 'fail' && connection.sessions !== sessions;
      const verdict = isCutShort
        ? unknown('could not be probed, since its session ended meanwhile.', 'Run it again.')
        : outcome;
      this.results.push({ ...what, ...verdict, calls });
    }
  }

  /** A value for a message, the same in every run. It is masked first, since half a secret could not be recognised. */
  quote(value: Json | undefined): string {
    const { caller, marker } = this.means;
    return excerpt(JSON.stringify(caller.connection.secrets.maskAll(value)).replaceAll(marker, 'assay…'), 40);
  }

  /** A call is taken for a read unless `writes` is set or its tool is none of the readers. */
  async call(tool: Tool, { arguments: args, inputs, valid }: Arguments, writes = false): Promise<Call> {
    const repeatable = !writes && this.means.readers.includes(tool);
    const call = await this.lane.call({
      tool,
      purpose: 'probe',
      draft: { arguments: args, inputs, valid },
      repeatable,
    });
    if (!call || (isBroken(call.reply) && call.reproduced !== false)) throw toolLost(tool);
    const { text } = readReply(call.reply);
    const isCutOff =
      statusOf(call.reply) === 429 || call.reproduced === false || (!succeeded(call) && says(text, 'busy'));
    if (isCutOff) throw new ProbeStopped(`a call to ${tool.name} did not get through`, RUN_AGAIN);
    return call;
  }
}

/** Whether a write was answered as done. One that sounds refused, `isError` or not, has claimed nothing that a read could disprove. */
export const claimsDone = (call: Call): boolean => succeeded(call) && !hintsAtFailure(readReply(call.reply));
