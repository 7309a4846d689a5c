import { ServerError } from '../base/errors.js';
import type { Json } from '../base/json.js';
import { round } from '../base/lists.js';
import type { Tool } from '../evidence/tool.js';
import type { Call, CallPurpose } from '../evidence/types.js';
import type { Connection } from '../mcp/connection.js';
import type { Draft } from './arguments.js';

export interface Request {
  tool: Tool;
  purpose: CallPurpose;
  draft: Pick<Draft, 'arguments' | 'inputs' | 'valid'>;
  varied?: string;
  /** Whether making the call twice is harmless. */
  repeatable: boolean;
}

/** Makes calls one at a time and records them. A crash or a hang costs the tool behind it, and no other. */
export class Caller {
  /** Not yet masked, since later calls need the real values. */
  readonly calls: Call[] = [];
  /** Why no more calls can be made, once a restart has failed. */
  lost: string | null = null;
  private readonly abandoned = new Set<string>();
  /** The tools that the running process has served. */
  private readonly served = new Set<string>();
  private stale = false;

  constructor(
    private readonly connection: Connection,
    private readonly onCall: (tool: string) => void = () => {},
  ) {}

  /** Resolves to `null` when the tool has been given up on. */
  async call(request: Request): Promise<Call | null> {
    const { name } = request.tool;
    if (this.abandoned.has(name) || !(await this.revive())) return null;
    const othersCameFirst = [...this.served].some((tool) => tool !== name);
    const call = await this.send(request);
    // An earlier tool may have set this crash up. A fresh process tells whether it is this call's own.
    if (call.reply.kind === 'closed' && othersCameFirst && request.repeatable)
      return (await this.call(request)) ?? call;
    if (this.stale) this.abandoned.add(name);
    return call;
  }

  private async send({ tool, purpose, draft, varied }: Request): Promise<Call> {
    this.onCall(tool.name);
    const started = performance.now();
    const reply = await this.connection.request(
      'tools/call',
      { name: tool.name, arguments: draft.arguments },
      tool.inputSchema,
    );
    const milliseconds = round(performance.now() - started, 1);
    const leaks = reply.kind === 'closed' ? [] : this.connection.secrets.leaksIn(reply as Json);
    const { arguments: args, inputs, valid } = draft;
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
    this.served.add(tool.name);
    this.stale = reply.kind === 'closed' || reply.kind === 'timeout' || reply.kind === 'oversized';
    return call;
  }

  /** Whether the server is fit to take a call, after a restart if it needs one. */
  async revive(): Promise<boolean> {
    if (this.stale && this.lost === null) {
      try {
        await this.connection.restart();
        this.stale = false;
        this.served.clear();
      } catch (error) {
        if (!(error instanceof ServerError)) throw error;
        this.lost = 'the server did not come back after a crash or a hang';
      }
    }
    return this.lost === null;
  }
}
