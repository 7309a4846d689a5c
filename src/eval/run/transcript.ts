import { prefixOf, squash } from '../../agents/gateway/access/access.js';
import { partsSinceModel } from '../../agents/gateway/request.js';
import type { ModelRequest, Part } from '../../agents/gateway/wires/types.js';
import { holds, type Json, objectOr } from '../../base/json.js';
import type { Secrets } from '../../base/secrets/secrets.js';
import type { Fate } from '../../grade/evidence/app-views.js';
import { deliveryOf } from '../../grade/infer/apps/result-fate.js';
import { readReply, resultText } from '../../mcp/protocol/reply.js';
import type { Reply } from '../../mcp/protocol/types.js';
import type { Exchange } from '../../mcp/proxy/relay.js';
import type { ServerWatch } from '../../mcp/proxy/server-watch.js';
import type { Happening, ToolEvent, TranscriptEvent } from '../store/attempt.js';

const LONGEST_OUTPUT = 2 ** 20;
const CUT_NOTICE = /\btruncated\b/i;

type PendingCall = Extract<Part, { type: 'call' }>;
type Result = Extract<Part, { type: 'result' }>;

/** A call that went through the proxy, and whose result the model has not been seen to get. */
interface Undelivered {
  event: ToolEvent;
  reply: Reply;
}

/** Joins what the proxy and the gateway saw into one transcript, which reads the same for every harness. */
export class Transcript {
  readonly events: TranscriptEvent[] = [];
  turn = 0;
  private readonly started = performance.now();
  private asked: (PendingCall & { at: number; order: number })[] = [];
  private askedCount = 0;
  private undelivered: Undelivered[] = [];
  private callCount = 0;

  constructor(
    private readonly secrets: Secrets,
    private readonly watches: Map<string, ServerWatch>,
    private readonly onEvent: (event: TranscriptEvent) => void,
  ) {}

  note<T extends Happening>(happening: T): T {
    const stamp = { turn: this.turn, ts: new Date().toISOString(), atMs: Math.round(performance.now() - this.started) };
    const { type, answeredBy, outcome, when, ...foreign } = happening as Record<string, unknown>;
    const event = { ...stamp, ...happening, ...this.secrets.maskAll(foreign) };
    this.events.push(event);
    this.onEvent(event);
    return event;
  }

  toolCalls(turn?: number): ToolEvent[] {
    return this.events.filter(
      (event): event is TranscriptEvent & ToolEvent => event.type === 'tool' && (turn ?? event.turn) === event.turn,
    );
  }

  noteTool(call: Pick<ToolEvent, 'tool' | 'input' | 'output' | 'ok'> & Partial<ToolEvent>): ToolEvent {
    const output =
      call.output.length > LONGEST_OUTPUT ? `${this.secrets.mask(call.output).slice(0, LONGEST_OUTPUT)}…` : call.output;
    const { tool, input, ok, durationMs = null, mcp = null, answeredBy = 'app' } = call;
    return this.note({
      type: 'tool',
      toolCallId: `call_${++this.callCount}`,
      tool,
      input,
      output,
      ok,
      durationMs,
      mcp,
      answeredBy,
      fate: null as Fate | null,
    });
  }

  onExchange(
    server: string,
    mode: ToolEvent['answeredBy'],
    { params, reply, answeredBy, milliseconds }: Exchange,
  ): void {
    const tool = String(params.name);
    const event = this.noteTool({
      tool: `mcp__${server}__${tool}`,
      input: params.arguments ?? {},
      output: resultText(reply),
      ok: readReply(reply).status === 'ok',
      durationMs: milliseconds,
      mcp: { server, tool },
      answeredBy: answeredBy === 'server' ? 'server' : mode,
    });
    this.undelivered.push({ event, reply });
  }

  onModelCalls(calls: PendingCall[]): void {
    this.asked.push(...calls.map((call) => ({ ...call, at: performance.now(), order: this.askedCount++ })));
  }

  /** Pairs each result that the model is now given with the call that it made. */
  onRequest(request: ModelRequest, workspaceRoot: string): void {
    const parts = partsSinceModel(request);
    const looseMedia = parts.filter(({ type }) => type === 'media').length;
    const delivered: [order: number, event: ToolEvent][] = [];
    for (const result of parts.filter((part) => part.type === 'result')) {
      const call =
        this.asked.find(({ id }) => id === result.id) ?? (request.wire === 'chat' ? this.asked[0] : undefined);
      if (!call) continue;
      this.asked = this.asked.filter((other) => other !== call);
      const got = { ...result, media: result.media + looseMedia };
      delivered.push([
        call.order,
        this.deliver(call, got, got.text.includes(workspaceRoot), Math.round(performance.now() - call.at)),
      ]);
    }
    // Calls that were made together end in any order, and count in the one that the model gave them.
    const inOrder = delivered.sort(([a], [b]) => a - b).map(([, event]) => event as TranscriptEvent);
    const places = inOrder.map((event) => this.events.lastIndexOf(event)).sort((a, b) => a - b);
    for (const [index, place] of places.entries()) this.events[place] = inOrder[index] as TranscriptEvent;
  }

  /** The server and tool that an app's name for a tool stands for. */
  mcpOf(name: string): ToolEvent['mcp'] {
    const byLength = [...this.watches].sort(([a], [b]) => b.length - a.length);
    for (const [server, { tools }] of byLength) {
      const bare = name.replace(new RegExp(`^${prefixOf(server)}`), '');
      if (bare !== name)
        return {
          server,
          tool:
            (tools?.find((one) => one.name === bare) ?? tools?.find((one) => squash(one.name) === squash(bare)))
              ?.name ?? bare,
        };
    }
    return null;
  }

  private deliver(call: PendingCall, got: Result, namesFile: boolean, durationMs: number): ToolEvent {
    const fateOf = ({ reply }: Undelivered): Fate | null =>
      readReply(reply).status === 'broken' ? null : deliveryOf({ call: 0, reply, got, namesFile }, reply).fate;
    const mcp = this.mcpOf(call.name);
    const input = this.secrets.maskAll(call.input);
    const ofServer = this.undelivered.filter(({ event }) => event.mcp?.server === mcp?.server);
    const ofTool = ofServer.filter(({ event }) => event.mcp?.tool === mcp?.tool);
    const withInput = ({ event }: Undelivered): boolean => holds(input, event.input);
    const isListed = this.watches.get(mcp?.server ?? '')?.tools?.some(({ name }) => name === mcp?.tool);
    // An app may have cut the name past knowing, or changed an argument.
    const sent =
      ofTool.find(withInput) ?? (isListed ? (got.isError ? undefined : ofTool[0]) : ofServer.find(withInput));
    if (sent) {
      sent.event.fate = fateOf(sent);
      this.undelivered = this.undelivered.filter((other) => other !== sent);
      return sent.event;
    }
    const tool = mcp ? `mcp__${mcp.server}__${mcp.tool}` : call.name;
    const event = this.noteTool({
      tool,
      input: call.input,
      output: got.text,
      ok: !mcp && !got.isError,
      durationMs,
      mcp,
    });
    if (mcp || !/\btools\s*[.[]/.test(codeIn(call.input))) return event;
    // A script prints what it likes, so only the app's own notice shows that something was cut.
    for (const made of this.undelivered.splice(0)) {
      const fate = fateOf(made);
      const wasCut =
        CUT_NOTICE.test(got.text) &&
        !CUT_NOTICE.test(made.event.output) &&
        (fate === 'truncated' || fate === 'spilled');
      made.event.fate = fate === 'whole' || wasCut ? fate : null;
    }
    return event;
  }
}

const codeIn = (input: Json): string => String(typeof input === 'string' ? input : (objectOr(input).code ?? ''));
