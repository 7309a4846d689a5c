import { ServerError } from '../base/errors.js';
import { round } from '../base/lists.js';
import type { Tool } from '../evidence/tool.js';
import type { Breakdown, Call, CallPurpose, Reply } from '../evidence/types.js';
import type { Connection } from '../mcp/connection.js';
import type { Draft } from './arguments.js';

/** How long a server that has done nothing yet gets to show that it answers pings at all. */
const FIRST_PING_SECONDS = 1;

export interface Request {
  tool: Tool;
  purpose: CallPurpose;
  draft: Pick<Draft, 'arguments' | 'inputs' | 'valid'>;
  varied?: string;
  /** Whether making the call twice is harmless. */
  repeatable: boolean;
}

export const isBroken = ({ kind }: Reply): boolean => kind === 'closed' || kind === 'timeout' || kind === 'oversized';

/** Makes calls one at a time and records them. A crash or a hang costs the tool behind it, and no other. */
export class Caller {
  /** Not yet masked, since later calls need the real values. */
  readonly calls: Call[] = [];
  readonly breakdowns: Breakdown[] = [];
  /** Why no more calls can be made, once a restart has failed. */
  lost: string | null = null;
  private readonly abandoned = new Set<string>();
  /** The tools that the running process has served, the latest last. */
  private served: string[] = [];
  private stale = false;
  private answersPings: boolean | undefined;

  constructor(
    private readonly connection: Connection,
    private readonly onCall: (tool: string) => void = () => {},
  ) {}

  /** Resolves to `null` when the tool has been given up on. */
  async call(request: Request): Promise<Call | null> {
    const { name } = request.tool;
    if (this.abandoned.has(name)) return null;
    if (this.served.at(-1) !== name) await this.checkPulse();
    if (!(await this.revive())) return null;
    const previous = this.served.findLast((tool) => tool !== name);
    const call = await this.send(request);
    if (call.reply.kind === 'closed' && previous !== undefined && request.repeatable && (await this.revive())) {
      // An earlier tool may have set this crash up. A fresh process tells whether it is this call's own.
      this.calls.pop();
      const again = await this.send(request);
      if (again.reply.kind !== 'closed') this.breakdowns.push({ after: previous, reply: call.reply });
    }
    if (this.stale) this.abandoned.add(name);
    return this.calls.at(-1) ?? null;
  }

  /** Makes one call with no check before it and no second try. */
  async send({ tool, purpose, draft, varied }: Omit<Request, 'repeatable'>): Promise<Call> {
    this.onCall(tool.name);
    const { arguments: args, inputs, valid } = draft;
    const started = performance.now();
    const reply = await this.connection.request(
      'tools/call',
      { name: tool.name, arguments: args },
      { inputSchema: tool.inputSchema },
    );
    const milliseconds = round(performance.now() - started, 1);
    const leaks = this.connection.secrets.leaksIn(reply);
    const call: Call = {
      tool: tool.name,
      purpose,
      arguments: args,
      valid,
      inputs,
      varied: varied ?? null,
      reply,
      milliseconds,
      leaks,
    };
    this.calls.push(call);
    if (this.served.at(-1) !== tool.name) this.served.push(tool.name);
    this.stale ||= isBroken(reply);
    return call;
  }

  /** A process that dies or jams just after a reply would otherwise be held against the next tool. Any answer will do. */
  private async checkPulse(): Promise<void> {
    const { connection } = this;
    if (this.stale || this.answersPings === false || connection.transport !== 'stdio') return;
    const after = this.served.at(-1);
    if (after === undefined && this.answersPings) return;
    const reply = await connection.request('ping', {}, after === undefined ? { seconds: FIRST_PING_SECONDS } : {});
    this.answersPings ??= !isBroken(reply);
    this.stale = after === undefined ? reply.kind === 'closed' : isBroken(reply);
    if (this.stale && after !== undefined) {
      this.breakdowns.push({ after, reply });
      this.abandoned.add(after);
    }
  }

  /** Whether the server is fit to take a call, after a restart if it needs one. */
  async revive(): Promise<boolean> {
    if (this.stale && this.lost === null) {
      try {
        await this.connection.restart();
        this.stale = false;
        this.served = [];
      } catch (error) {
        if (!(error instanceof ServerError)) throw error;
        this.lost = 'the server did not come back after a crash or a hang';
      }
    }
    return this.lost === null;
  }
}
