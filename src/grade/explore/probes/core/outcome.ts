import { argFlags } from '../../../../mcp/effects/roles.js';
import { subjectOf } from '../../../../mcp/effects/verbs.js';
import type { Tool } from '../../../../mcp/protocol/tool.js';
import type { ProbeRecord } from '../../../evidence/types.js';
import { inputsOf } from '../../../infer/model/inputs.js';

export type ProbeOutcome<Id extends string = never> = Omit<ProbeRecord, 'probe' | 'tool' | 'calls' | 'rule'> & {
  rule: Id | null;
};
type Confidence = ProbeRecord['confidence'];

/** `message` is the rest of a sentence that starts with the tool's name. */
export const pass = (message: string, confidence: Confidence = 'high'): ProbeOutcome => ({
  verdict: 'pass',
  confidence,
  message,
  rule: null,
  settle: null,
});
export const fail = <Id extends string>(
  rule: Id,
  message: string,
  confidence: Confidence = 'high',
): ProbeOutcome<Id> => ({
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

/** Something that a tool need not do, and was seen to. It is no fault where it is absent, and a baseline holds it from then on. */
export const observed = (aspect: string, message: string): ProbeOutcome => ({
  ...pass(message, 'medium'),
  aspect,
  observed: true,
});

export const MORE_RECORDS =
  'Run it where this tool has at least three records to give. Probes make some only with --allow-writes.';
export const OTHER_RECORDS = 'Run it on records that differ there, and show that field.';
export const STILL_DATA = 'Run it on data that holds still.';
export const RUN_AGAIN = 'Run it again, with room under any rate limit.';
export const DECLARE_PAIR = 'Declare its reader under probes.pairs in the config.';

/** The step that gives a tool which writes a value of the user's. */
export function giveWriterValues(tool: Tool): string {
  const needed = inputsOf(tool).filter(
    ({ required, role, thing }) => required && role !== 'text' && thing !== subjectOf(tool),
  );
  const flags = argFlags(
    tool,
    needed.slice(0, 3).map(({ slot }) => slot.path),
  );
  return `Call it once in a tests file${flags && `, or give it ${flags}`}, knowing that it will write to the real data that you name.`;
}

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
  new ProbeStopped(`${tool.name} crashed, hung or was withdrawn`, 'Fix that first.');
