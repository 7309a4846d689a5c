import { quote } from '../../../base/text.js';
import { argFlags, isAddressRole } from '../../../mcp/effects/roles.js';
import type { ReplyContent } from '../../../mcp/protocol/reply.js';
import type { Tool } from '../../../mcp/protocol/tool.js';
import { isMadeUp } from '../../evidence/trust.js';
import type { Call, Input } from '../../evidence/types.js';
import type { ErrorKind, Refusal } from '../replies/error-kind.js';

/** Each fault is also the ID of the rule that reports it. */
export type Fault =
  | 'call-failed'
  | 'call-timeout'
  | 'crash-on-valid-input'
  | 'crash-on-bad-input'
  | 'listed-id-refused'
  | 'optional-input-required'
  | 'declared-value-refused'
  | 'ordinary-value-refused'
  | 'invalid-input-accepted'
  | 'unknown-tool-accepted'
  | 'failure-as-success'
  | 'message-flood'
  | 'result-too-large'
  | 'reply-malformed';

/** What a server needs from around it. No choice of arguments would help. */
export const LACKS = {
  busy: { reason: 'it was too busy, or past a rate limit', cure: 'Run it again, with room under the limit.' },
  credentials: { reason: 'it wants credentials', cure: 'Give them with --env, --header or --oauth.' },
  network: { reason: 'it cannot reach something that it needs', cure: 'Run it where it can.' },
  'set-up': { reason: 'something around it is missing', cure: 'Run it where that is set up.' },
  client: {
    reason: 'it asks the client for input, which mcp-assay declines',
    cure: 'Answer a question with elicit in a test. Otherwise try it in an app, and leave it out here with --skip.',
  },
} as const;
export type Lack = keyof typeof LACKS;

export type Verdict =
  | { outcome: 'pass' }
  /** `kind` is that of its error, if it had one. */
  | { outcome: 'fail'; fault: Fault; input?: string; kind?: ErrorKind; doubtful?: true }
  /** `settle` holds flags. */
  | { outcome: 'inconclusive'; reason: string; settle: string | null; lacks?: Lack };

export interface CallCase extends Refusal {
  reading: ReplyContent;
}

export const PASS: Verdict = { outcome: 'pass' };
export const fail = (fault: Fault, input?: string, kind?: ErrorKind): Verdict => ({
  outcome: 'fail',
  fault,
  input,
  kind,
});
export const open = (reason: string, settle: string | null = null): Verdict => ({
  outcome: 'inconclusive',
  reason,
  settle,
});

export const isLack = (kind: ErrorKind): kind is Lack => Object.hasOwn(LACKS, kind);

export const lacking = (lacks: Lack, { call, reading }: CallCase): Verdict => ({
  outcome: 'inconclusive',
  reason: `${LACKS[lacks].reason}: ${call.asked ?? quote(reading.text, 100)}`,
  settle: null,
  lacks,
});

export const flagsFor = (tool: Tool, inputs: Input[]): string =>
  argFlags(
    tool,
    inputs.map(({ path }) => path),
  );

export const madeUpAddresses = (call: Call): Input[] =>
  call.inputs.filter((input) => isMadeUp(input) && isAddressRole(input.role));
