import { setTimeout as sleep } from 'node:timers/promises';
import { ServerError } from '../../../base/errors.js';
import { type JsonObject, objectOr } from '../../../base/json.js';
import { round } from '../../../base/lists.js';
import type { Connection } from '../../../mcp/client/connection.js';
import { isLostOnTheWay, RESEND_DELAYS_MS, retryAfterOf } from '../../../mcp/client/retry.js';
import { whyCallMayAct } from '../../../mcp/effects/reading-calls.js';
import { classify } from '../../../mcp/effects/tool-class.js';
import { readReply, statusOf } from '../../../mcp/protocol/reply.js';
import type { Tool } from '../../../mcp/protocol/tool.js';
import type { Reply } from '../../../mcp/protocol/types.js';
import { isGuess } from '../../evidence/trust.js';
import type { Breakdown, Call, CallPurpose } from '../../evidence/types.js';
import { isOutside, topicsOf } from '../../infer/replies/error-words.js';
import { isBuiltToFail, succeeded } from '../../infer/replies/outcome.js';
import { contentsOf } from '../../infer/replies/records.js';
import type { Arguments } from '../arguments/variations.js';
import { Deadline } from './deadline.js';
import { abridged } from './large-replies.js';

/** How long a server that has done nothing yet gets to show that it answers pings at all. */
const FIRST_PING_SECONDS = 1;
/** How long a request gets that is no call of a tool. */
const ASIDE_SECONDS = 5;

/** A name that no server lists. */
export const UNKNOWN_TOOL = 'mcp_assay_no_such_tool';

export interface CallRequest {
  tool: Tool;
  purpose: CallPurpose;
  draft: Arguments;
  varied?: string;
  /** Whether it is meant to only read, so that making it twice is harmless. */
  repeatable: boolean;
}

/** Where a piece of work makes its calls: alone, or beside other work. */
export interface Lane {
  readonly isAlone: boolean;
  /** As they are kept, with large replies abridged. Not yet masked, since later calls need the real values. */
  readonly calls: Call[];
  /** Resolves to the call with its whole reply, or to `null` if it may not be made. */
  call(request: CallRequest): Promise<Call | null>;
}

export const isBroken = ({ kind }: Reply): boolean => kind === 'closed' || kind === 'timeout' || kind === 'oversized';

/** Whether a call's failure could be held against the server, and so has to be seen twice. */
export function needsRepeat(call: Call): boolean {
  const { reply } = call;
  if (reply.kind === 'closed' || reply.kind === 'timeout') return !(reply.kind === 'timeout' && reply.progressing);
  if (reply.kind === 'oversized' || statusOf(reply) === 429) return false;
  if (call.asked && call.asked !== 'roots/list') return false;
  if (isBuiltToFail(call) || call.purpose === 'probe' || succeeded(call)) return false;
  const [topic] = topicsOf(readReply(reply).text);
  const isFair = (topic === 'input' || topic === 'not-found') && call.inputs.some(isGuess) && call.purpose !== 'edge';
  return !isOutside(topic) && !isFair;
}

/** Makes calls one at a time and records them. A crash or a hang costs the tool behind it, and no other. */
export class Caller implements Lane {
  readonly isAlone = true;
  readonly calls: Call[] = [];
  readonly breakdowns: Breakdown[] = [];
  /** Why no more calls can be made, once a restart has failed. */
  lost: string | null = null;
  /** Whether a tool may still be called. It is asked just before each call. */
  permits: (tool: Tool) => Promise<boolean> = async () => true;
  /** How many calls may be in flight. It falls to 1 once the server shows that it cannot take more. */
  concurrency = 1;
  /** Whether the user lets calls overlap at all. */
  mayOverlap = false;
  private readonly abandoned = new Set<string>();
  /** The tools that the running process has served, the latest last. */
  private served: string[] = [];
  private stale = false;
  private reviving: Promise<void> | null = null;
  private answersPings: boolean | undefined;
  private setUp: { run(): Promise<boolean>; session: number; done: Promise<boolean> } | null = null;

  constructor(
    readonly connection: Connection,
    private readonly onCall: (tool: string) => void = () => {},
    readonly deadline: Deadline = new Deadline(),
  ) {}

  async call(request: CallRequest): Promise<Call | null> {
    const { name } = request.tool;
    if (this.abandoned.has(name)) return null;
    if (this.served.at(-1) !== name) await this.checkPulse();
    if (!(await this.isReadyFor(request))) return null;
    const previous = this.served.findLast((tool) => tool !== name) ?? this.served.at(-1);
    const first = await this.sendAlone(request);
    const call = !request.repeatable
      ? first
      : first.reproduced === false
        ? await this.resend(request, first)
        : await this.repeat(request, first, previous);
    if (this.stale || (call.reproduced && isLostOnTheWay(call.reply))) this.abandoned.add(name);
    this.calls.push(this.kept(call, request.tool));
    return call;
  }

  /** Makes one call with no check before it and no second try. */
  async send(request: Omit<CallRequest, 'repeatable'>): Promise<Call> {
    const call = await this.sendAlone({ ...request, repeatable: false });
    this.calls.push(this.kept(call, request.tool));
    return call;
  }

  kept(call: Call, tool: Tool): Call {
    return abridged(call, tool, this.connection.secrets);
  }

  /** A call that is meant to read goes to a tool that can do more only if its arguments are shown to keep it to that. */
  async isReadyFor({ tool, draft, repeatable, purpose }: CallRequest): Promise<boolean> {
    const mayAct = repeatable && purpose !== 'unknown-tool' && classify(tool).kind !== 'read';
    if (this.abandoned.has(tool.name) || (mayAct && (await whyCallMayAct(tool, draft.arguments)) !== null))
      return false;
    return this.deadline.within(async () => (await this.revive()) && this.permits(tool));
  }

  /** Makes a request that is no call of a tool. */
  async request(method: string, params: JsonObject): Promise<Reply> {
    const { connection } = this;
    const seconds = Math.min(ASIDE_SECONDS, connection.timeoutSeconds);
    if (!(await this.revive())) return { kind: 'timeout', seconds };
    const reply = await this.deadline.within(() => connection.request(method, params, { seconds }));
    this.stale ||= reply.kind === 'closed' || reply.kind === 'oversized';
    return reply;
  }

  /** Its result, for a request of which nothing is held against the server. */
  async ask(method: string, params: JsonObject): Promise<JsonObject | null> {
    const reply = await this.request(method, params);
    return reply.kind === 'result' ? objectOr(reply.result) : null;
  }

  /** Has the server restarted before the next call. */
  markStale(): void {
    this.stale = true;
  }

  /** Repeats a failure by itself, on a fresh process if it ended the last. Only a failure that lasts takes the first one's place. */
  private async repeat(request: CallRequest, first: Call, previous: string | undefined): Promise<Call> {
    if (!needsRepeat(first) || !(await this.isReadyFor(request))) return first;
    const again = await this.sendAlone(request);
    const lasts = isBroken(first.reply) ? again.reply.kind === first.reply.kind : !succeeded(again);
    // An earlier call may have set a crash up.
    const isAfterEffect = !lasts && first.reply.kind === 'closed' && previous !== undefined;
    if (isAfterEffect) this.breakdowns.push({ after: previous, reply: first.reply });
    else if (!lasts) this.calls.push(this.kept({ ...first, reproduced: false }, request.tool));
    if (lasts) again.reproduced ??= true;
    return again;
  }

  /** A lost reply is the tool's fault only if it is lost every time, while the pings between get through. */
  private async resend(request: CallRequest, first: Call): Promise<Call> {
    let [call, pingsPass] = [first, true];
    for (const [index, delay] of RESEND_DELAYS_MS.entries()) {
      const asked = retryAfterOf(call.reply);
      if (asked === undefined) await sleep(delay);
      else if (!(await this.deadline.within(() => this.connection.retrier.wait(asked)))) return call;
      // Their number varies, so that losing every second or third request cannot pass for it.
      for (let ping = 0; ping <= index; ping++) pingsPass &&= await this.answersPing();
      if (!(await this.isReadyFor(request))) return call;
      call = await this.sendAlone(request);
      if (call.reproduced !== false) return this.repeat(request, call, undefined);
    }
    // A server that says when to come back is busy, not broken.
    call.reproduced = pingsPass && retryAfterOf(call.reply) === undefined;
    return call;
  }

  /** Makes a call, and neither records it nor draws any conclusion from it. */
  async exchange({ tool, purpose, draft, varied, repeatable }: CallRequest): Promise<Call> {
    this.onCall(tool.name);
    const { connection } = this;
    const { arguments: args, inputs, valid } = draft;
    const before = connection.requests.refused;
    const clock = (): number => performance.now() - connection.retrier.waitedMs;
    const started = clock();
    const reply = await this.deadline.within(() =>
      connection.request('tools/call', { name: tool.name, arguments: args }, { inputSchema: tool.inputSchema }),
    );
    if (this.served.at(-1) !== tool.name) this.served.push(tool.name);
    const { refused } = connection.requests;
    const call: Call = {
      tool: tool.name,
      purpose,
      arguments: args,
      valid,
      inputs,
      varied: varied ?? null,
      reply,
      milliseconds: round(Math.max(clock() - started, 0), 1),
      leaks: [],
      ...(refused &&
        refused !== before && { asked: refused.method, ...(refused.offered && { offered: true as const }) }),
      ...(repeatable && purpose !== 'unknown-tool' && classify(tool).kind !== 'read' && { reads: true as const }),
    };
    // In a table, only its heading says that a value is a password.
    const records = readReply(reply).data.length === 0 ? contentsOf(call).data : [];
    const said = records.length > 0 ? { ...reply, records } : reply;
    call.leaks = connection.secrets.leaksIn(said, { arguments: args, inputs: tool.fields.map(({ name }) => name) });
    return call;
  }

  private async sendAlone(request: CallRequest): Promise<Call> {
    const call = await this.exchange(request);
    const { reply } = call;
    if (this.connection.transport === 'stdio' || !isLostOnTheWay(reply)) this.stale ||= isBroken(reply);
    else if (reply.kind !== 'closed' || (await this.isStillUp())) call.reproduced = false;
    return call;
  }

  /** Gets ready for calls that overlap. Resolves to whether they may. */
  async canOverlap(): Promise<boolean> {
    await this.checkPulse();
    return this.concurrency > 1 && (await this.revive());
  }

  /** Whether the server has come through calls that overlapped. If not, no tool can be blamed, and it is restarted. */
  async hasSurvived(sawBreak: boolean): Promise<boolean> {
    const isWatched = this.connection.transport === 'stdio' && this.answersPings === true;
    this.stale ||= isWatched || sawBreak ? !(this.answersPings !== false && (await this.answersPing())) : false;
    return !this.stale;
  }

  private async answersPing(): Promise<boolean> {
    const reply = await this.deadline.within(() => this.connection.ping());
    return !isBroken(reply) && !isLostOnTheWay(reply);
  }

  /** Over HTTP a dropped connection is no crash, if the server is there afterwards. */
  private async isStillUp(): Promise<boolean> {
    if (await this.answersPing()) return true;
    this.stale = true;
    return this.revive();
  }

  /** A process that dies or jams just after a reply would otherwise be held against the next tool. Any answer will do. */
  private async checkPulse(): Promise<void> {
    const { connection } = this;
    if (this.stale || this.answersPings === false || connection.transport !== 'stdio') return;
    const after = this.served.at(-1);
    if (after === undefined && this.answersPings) return;
    const patience = after === undefined ? FIRST_PING_SECONDS : undefined;
    const reply = await this.deadline.within(() => connection.ping(patience));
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
      // Overlapping calls share one restart.
      this.reviving ??= this.restart();
      await this.reviving;
    }
    const { setUp, connection } = this;
    if (setUp && this.lost === null) {
      if (setUp.session !== connection.sessions) [setUp.session, setUp.done] = [connection.sessions, setUp.run()];
      if (!(await setUp.done)) this.lost = 'the setup failed on a fresh connection';
    }
    return this.lost === null;
  }

  /** Has `run` come first on each later process or session. It resolves to whether calls can go on. */
  setUpEachSession(run: () => Promise<boolean>): void {
    this.setUp = { run, session: this.connection.sessions, done: Promise.resolve(true) };
  }

  private async restart(): Promise<void> {
    try {
      await this.connection.restart();
      this.stale = false;
      this.served = [];
    } catch (error) {
      if (!(error instanceof ServerError)) throw error;
      this.lost = 'the server did not come back after a crash or a hang';
    } finally {
      this.reviving = null;
    }
  }
}
