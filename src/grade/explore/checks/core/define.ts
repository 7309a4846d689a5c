import { quote } from '../../../../base/text.js';
import type { Connection } from '../../../../mcp/client/connection.js';
import { readReply } from '../../../../mcp/protocol/reply.js';
import type { Tool } from '../../../../mcp/protocol/tool.js';
import type { Listing, Reply } from '../../../../mcp/protocol/types.js';
import type { Call, CheckRecord, Evidence, Subject } from '../../../evidence/types.js';
import type { Caller } from '../../calls/caller.js';
import type { Knowledge } from '../../values/knowledge.js';

/** A call that only read, and got an answer. It is safe to make again. */
export interface Read {
  tool: Tool;
  call: Call;
}

export interface CheckContext {
  caller: Caller;
  connection: Connection;
  listing: Listing;
  knowledge: Knowledge;
  /** The slowest first. */
  reads: Read[];
  /** For what a check learns beside its verdicts. */
  learned: Pick<Evidence, 'signIn'>;
}

export type Outcome<Id extends string = never> = Omit<CheckRecord, 'check' | 'rule'> & { rule?: Id };

export interface CheckRule<Id extends string = string> {
  id: Id;
  severity: NonNullable<CheckRecord['severity']>;
  summary: string;
  fix: string;
}

/** Harmless requests about one side of a server, with the rules that report what they show. */
export interface ServerCheck<Id extends string = string> {
  name: string;
  /** Those that could upset a server come late. */
  order: number;
  rules: CheckRule<Id>[];
  /** Gives nothing where the server has not declared what it is about. */
  run(context: CheckContext): Promise<Outcome<NoInfer<Id>>[]>;
}

export const defineCheck = <const Id extends string>(check: ServerCheck<Id>): ServerCheck<Id> => check;

export const pass = (message: string, subject?: Subject): Outcome => ({ verdict: 'pass', message, subject });
export const unknown = (message: string, subject?: Subject): Outcome => ({ verdict: 'unknown', message, subject });
export const fail = <Id extends string>(
  rule: Id,
  message: string,
  evidence: string,
  more: Pick<Outcome, 'subject' | 'severity'> = {},
): Outcome<Id> => ({ verdict: 'fail', rule, message, evidence, ...more });

/** A reply as evidence. It is masked before it is cut, since half a secret could not be recognised. */
export function shown({ secrets }: Connection, reply: Reply): string {
  secrets.leaksIn(reply);
  const masked = secrets.maskReply(reply);
  return quote(readReply(masked).text || JSON.stringify(masked.kind === 'result' ? masked.result : null));
}
