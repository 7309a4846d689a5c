import type { JsonObject } from '../../../../base/json.js';
import { fit } from '../../../../base/schema/fit.js';
import { shellQuote } from '../../../../base/text.js';
import { readReply, statusOf } from '../../../../mcp/protocol/reply.js';
import type { Tool } from '../../../../mcp/protocol/tool.js';
import type { Call, ProbeRecord } from '../../../evidence/types.js';
import { says } from '../../../infer/replies/error-words.js';
import { isBuiltToFail, succeeded } from '../../../infer/replies/outcome.js';
import { hintsAtFailure } from '../../../infer/replies/quiet-failure.js';
import type { Sources } from '../../arguments/draft.js';
import { type Caller, isBroken } from '../../calls/caller.js';
import { rowsIn } from './records.js';
import type { ProbeSettings } from './settings.js';

export type ProbeOutcome = Pick<ProbeRecord, 'verdict' | 'confidence' | 'message' | 'rule' | 'settle'>;
type Confidence = ProbeRecord['confidence'];

/** `message` is the rest of a sentence that starts with the tool's name. */
export const pass = (message: string, confidence: Confidence = 'high'): ProbeOutcome => ({
  verdict: 'pass',
  confidence,
  message,
  rule: null,
  settle: null,
});
export const fail = (rule: string, message: string, confidence: Confidence = 'high'): ProbeOutcome => ({
  verdict: 'fail',
  confidence,
  message,
  rule,
  settle: null,
});
export const unknown = (message: string, settle: string): ProbeOutcome => ({
  verdict: 'unknown',
  confidence: 'low',
  message,
  rule: null,
  settle,
});

export const MORE_RECORDS =
  'Run it on a server with at least three records, or add --allow-writes so that some are made.';

export const RUN_AGAIN = 'Run it again, with room under any rate limit.';

/** The step that gives a tool which writes a value of the user's. */
export const giveWriterValues = (tool: string): string =>
  `Give it values with --arg ${shellQuote(`${tool}.NAME=`)}…, knowing that it will write to the real data that they name.`;

/** Ends a probe as unknown, from however deep in its steps. */
export class ProbeStopped extends Error {
  constructor(
    because: string,
    readonly settle: string,
  ) {
    super(`could not be probed, since ${because}.`);
  }
}

export const toolLost = (tool: Tool): ProbeStopped =>
  new ProbeStopped(`${tool.name} crashed, hung or was withdrawn`, 'Mend that first.');

/** What every probe works with: the means to call, and the log of verdicts. */
export class ProbeContext {
  readonly results: ProbeRecord[] = [];

  constructor(
    readonly caller: Caller,
    readonly sources: Sources,
    readonly readers: Tool[],
    readonly settings: ProbeSettings,
  ) {}

  /** Runs one probe on one tool, and records the calls that it made. `null` means that it does not apply. */
  async run(probe: string, tool: Tool, work: () => Promise<ProbeOutcome | null>): Promise<void> {
    const start = this.caller.calls.length;
    const { sessions } = this.caller.connection;
    const found = await work().catch((error) => {
      if (!(error instanceof ProbeStopped)) throw error;
      return unknown(error.message, error.settle);
    });
    // What a server keeps for one session is gone with it.
    const isInterrupted = found?.verdict === 'fail' && this.caller.connection.sessions !== sessions;
    const outcome = isInterrupted
      ? unknown('could not be probed, since its session ended meanwhile.', 'Run it again.')
      : found;
    const calls = Array.from({ length: this.caller.calls.length - start }, (_, index) => start + index);
    if (outcome) this.results.push({ probe, tool: tool.name, ...outcome, calls });
  }

  async call(tool: Tool, args: JsonObject, inputs: Call['inputs'] = []): Promise<Call> {
    const draft = { arguments: args, inputs, valid: fit(tool.inputSchema, args).verdict !== 'misfit' };
    const call = await this.caller.call({ tool, purpose: 'probe', draft, repeatable: this.readers.includes(tool) });
    if (!call || (isBroken(call.reply) && call.reproduced !== false)) throw toolLost(tool);
    const { text } = readReply(call.reply);
    const isCutOff =
      statusOf(call.reply) === 429 || call.reproduced === false || (!succeeded(call) && says(text, 'busy'));
    if (isCutOff) throw new ProbeStopped(`a call to ${tool.name} did not get through`, RUN_AGAIN);
    return call;
  }

  /** Of the calls to a read tool that have worked so far, the one that brought the most records. */
  richestCall(tool: Tool): Call | undefined {
    const worked = this.caller.calls.filter(
      (call) => call.tool === tool.name && !isBuiltToFail(call) && succeeded(call),
    );
    const size = (call: Call): number => rowsIn(call).rows.length;
    return worked.reduce<Call | undefined>(
      (best, call) => (best === undefined || size(call) > size(best) ? call : best),
      undefined,
    );
  }
}

export const withoutInputs = (args: JsonObject, names: string[]): JsonObject =>
  Object.fromEntries(Object.entries(args).filter(([name]) => !names.includes(name)));

export const noWorkingCall = (tool: Tool): ProbeOutcome =>
  unknown('had no call that worked.', `Give it real values with --arg ${tool.name}.NAME=…`);

/** Whether a write was answered as done. One that sounds refused, `isError` or not, has claimed nothing that a read could disprove. */
export const claimsDone = (call: Call): boolean => succeeded(call) && !hintsAtFailure(readReply(call.reply));
