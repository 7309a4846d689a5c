import type { ReadyAgent, Send, Stage } from '../../agents/drivers/agent.js';
import { variablesOf } from '../../agents/gateway/credentials.js';
import type { Heard } from '../../agents/gateway/wires/types.js';
import { AppError, AssayError, messageOf, ServerError, UsageError } from '../../base/errors.js';
import { objectOr } from '../../base/json.js';
import { onlyReads } from '../../grade/suite/against-listing.js';
import { ServerWatch } from '../../mcp/proxy/server-watch.js';
import type { Turn } from '../authoring/evals.js';
import { offeredIn } from '../authoring/offered.js';
import type { Suite } from '../plan/plan.js';
import type { AttemptContext, Cell, Eval, NamedCall } from '../plan/types.js';
import type { TranscriptEvent } from '../store/attempt.js';
import type { Slot } from '../store/slots.js';
import type { Budget } from './budget.js';
import { JobServer } from './job-server.js';
import { ModelConnection, type ModelConnectionOptions, totalUsage } from './model-connection.js';
import { askJudge, canJudge, noJudge } from './model-judge.js';
import { AttemptResources, type ResourceOptions, UnsetVariable } from './resources.js';
import { Transcript } from './transcript.js';

export interface AttemptInput {
  suite: Suite;
  slot: Slot;
  eval: Eval;
  cell: Cell;
  /** The agent, or why it cannot be had. */
  ready: ReadyAgent | AssayError;
  budget: Budget;
  timeoutSeconds: number;
  onEvent(event: TranscriptEvent): void;
}

/** One try of one eval in one cell. */
export class RunningAttempt {
  readonly resources: AttemptResources;
  readonly transcript: Transcript;
  readonly ending = new AbortController();
  readonly jobServer: JobServer;
  modelConnection: ModelConnection | null = null;
  readonly judgeConnections: ModelConnection[] = [];
  /** The call that should come first. */
  first: NamedCall | undefined;
  private laterCalls: NamedCall[] = [];
  /** What an eval started and may not have waited for. */
  readonly pending: Promise<unknown>[] = [];
  private readonly watches = new Map<string, ServerWatch>();
  private sending: Promise<Send> | null = null;
  private lastTurn: Promise<unknown> = Promise.resolve();
  private turns = 0;
  private said = '';

  constructor(private readonly input: AttemptInput) {
    const { cell, suite, timeoutSeconds, onEvent } = input;
    const onRefused: ResourceOptions['onRefused'] = (host) =>
      void this.transcript.note({ type: 'egress', host, refused: true });
    this.resources = new AttemptResources(cell.environment, {
      sandbox: cell.sandbox,
      variables: suite.project.variables,
      timeoutSeconds,
      onRefused,
    });
    this.transcript = new Transcript(this.resources.secrets, this.watches, onEvent);
    this.jobServer = new JobServer(input.eval, this.resources, suite.overrides, this.ending.signal);
    this.first = input.eval.options.first as NamedCall | undefined;
  }

  context(): AttemptContext {
    const { id, repeat, cell } = this.input.slot;
    const { harness, environment, role } = cell;
    const tracked = <T>(work: Promise<T>): Promise<T> => {
      this.pending.push(work);
      // A failure of the set-up counts even if the eval catches it.
      work.catch((error) => error instanceof AssayError && this.ending.abort(error));
      return work;
    };
    const inTurn = <T>(work: () => Promise<T>): Promise<T> => {
      const next = tracked(this.lastTurn.then(work));
      this.lastTurn = next.catch(() => {});
      return next;
    };
    return {
      attempt: { id, repeat, cell: { harness, environment, role } },
      send: (prompt) => inTurn(() => this.send(prompt)),
      judge: (question) => inTurn(() => this.judge(question)),
      setUp: () => tracked(this.jobServer.setUp()),
      callAside: (tool, args) => tracked(this.jobServer.callAside(tool, args)),
      checkState: () => tracked(this.jobServer.checkState()),
      intend: (first, others) => {
        [this.first, this.laterCalls] = [first, others.filter(({ tool }) => first && tool !== first.tool)];
      },
      hasWritten: (turn) => this.hasWritten(turn),
      note: (happening) => void this.transcript.note(happening),
    };
  }

  private connectionOptions(): Pick<ModelConnectionOptions, 'variables' | 'budget' | 'onLog' | 'onFatal'> {
    const { suite, budget } = this.input;
    return {
      variables: suite.project.variables,
      budget,
      onLog: (text) => void this.transcript.note({ type: 'log', text }),
      onFatal: (error) => this.ending.abort(error),
    };
  }

  private async openAgent(): Promise<Send> {
    const { suite, cell, ready } = this.input;
    const { agent, environment, sandbox } = cell;
    const { options, needsJudge } = this.input.eval;
    const { resources, transcript } = this;
    if (ready instanceof AssayError) throw ready;
    // Code may ask for the judge once the agent's turn is paid for.
    const judge = (needsJudge ?? agent.kind !== 'fake') ? suite.judge?.provider : null;
    const unset = judge && variablesOf(judge).find((name) => !suite.project.variables[name]);
    if (unset) throw new UnsetVariable('The judge', unset);
    const servers: Stage['servers'] = {};
    for (const [name, server] of Object.entries(environment.servers)) {
      const staged = await resources.stage(name, server, suite.overrides);
      const watch = new ServerWatch((call) =>
        transcript.onExchange(name, server.mode === 'live' ? 'server' : server.mode, call),
      );
      this.watches.set(name, watch);
      servers[name] = { ...staged, proxy: { ...staged.proxy, tap: () => watch } };
    }
    const { label, provider, kind } = agent;
    this.modelConnection =
      provider &&
      new ModelConnection({
        ...this.connectionOptions(),
        label,
        provider,
        isPlain: kind === 'model',
        onRequest: (request) => transcript.onRequest(request, kind === 'app' ? resources.workspace.root : '\0'),
        onReply: (model, heard, usage, isMain) => {
          transcript.note({ type: 'model', model, text: this.hear(heard, isMain), usage });
        },
      });
    const gateway = (await this.modelConnection?.open(resources)) ?? null;
    const unavailable = (): never => {
      throw new Error('only an app starts programs');
    };
    return ready.open({
      get workspace() {
        return resources.workspace;
      },
      sandbox,
      gateway,
      servers,
      skills: (environment.skills ?? []).map(({ path }) => path),
      intended: this.first ? [this.first, ...this.laterCalls] : [],
      elicit: options.elicit,
      start: kind === 'app' ? await resources.agentStarter(agent.keys) : unavailable,
      defer: resources.defer,
      signal: this.ending.signal,
      onOwnTool: ({ name, ...call }) =>
        void (gateway || transcript.mcpOf(name) || transcript.noteTool({ ...call, tool: name })),
    });
  }

  private hear({ parts }: Heard, isMain: boolean): string {
    const text = parts.flatMap((part) => (part.type === 'text' ? part.text : [])).join('');
    if (isMain) this.said = text;
    this.transcript.onModelCalls(parts.filter((part) => part.type === 'call'));
    return text;
  }

  private async send(prompt: string): Promise<Turn> {
    const { transcript } = this;
    this.ending.signal.throwIfAborted();
    if (typeof prompt !== 'string' || prompt.trim() === '')
      throw new UsageError('c.send was given no text.', 'Give it the prompt.');
    transcript.turn = this.turns++;
    transcript.note({ type: 'user', text: prompt });
    const counted = this.modelConnection?.usages.length ?? 0;
    this.said = '';
    this.sending ??= this.openAgent().catch((error) => {
      throw error instanceof AssayError
        ? error
        : new AppError(`The agent could not be set up: ${messageOf(error)}.`, 'Check the harness and the environment.');
    });
    const reply = await this.sending
      .then((send) => send(prompt))
      .catch((error) => {
        throw this.modelConnection?.failure ?? this.unreachedServer() ?? error;
      });
    const failure = this.modelConnection?.failure ?? this.unreachedServer() ?? this.silence(counted);
    if (failure) throw failure;
    const { text } = transcript.note({ type: 'reply', text: reply ?? this.said });
    const turn = {
      text,
      toolCalls: transcript.toolCalls(transcript.turn),
      usage: totalUsage(this.modelConnection?.usages.slice(counted) ?? []),
    };
    offeredIn.set(
      turn,
      new Map([...this.watches].map(([server, { tools }]) => [server, tools?.map(({ name }) => name) ?? null])),
    );
    return turn;
  }

  private async hasWritten({ toolCalls }: Turn): Promise<boolean> {
    for (const { mcp, input, answeredBy } of toolCalls) {
      const tools = mcp && answeredBy === 'server' && this.watches.get(mcp.server)?.tools;
      if (tools && !(await onlyReads({ tool: mcp.tool, arguments: objectOr(input) }, tools))) return true;
    }
    return false;
  }

  private silence(counted: number): Error | null {
    const { label } = this.input.cell.agent;
    return this.modelConnection?.usages.length === counted
      ? new AppError(`${label} ended its turn and asked its model nothing.`, 'Check that it uses the gateway.')
      : null;
  }

  /** An app answers as usual when a server does not come up, and then the agent had no fair try. */
  private unreachedServer(): Error | null {
    const { label, skipsServerWait } = this.input.cell.agent;
    for (const [name, { tools, lost, refusal, stderr, contacted }] of this.watches) {
      const cause = lost ?? refusal;
      const isExcused =
        skipsServerWait ||
        (!contacted &&
          !this.modelConnection?.usages.length &&
          !this.transcript.events.some(({ type }) => type === 'reply') &&
          this.input.cell.agent.provider !== null);
      if (tools === null && (cause || !isExcused))
        return new ServerError(
          `The server ${name} never reached ${label}${cause ? `: ${cause}` : ''}.`,
          'Try it with mcp-assay apps.',
          stderr,
        );
    }
    return null;
  }

  private async judge(question: string): Promise<{ pass: boolean; reason: string }> {
    const { suite, cell, slot, budget } = this.input;
    const { provider, model: named } = suite.judge ?? cell.agent;
    const model = suite.judge ? named : (this.modelConnection?.model ?? named);
    if (!provider || !model || !canJudge(suite.judge ?? cell.agent)) {
      // Every further attempt would be paid for in vain.
      const error = noJudge(slot.eval.title, cell.agent);
      budget.halt(error);
      throw error;
    }
    const connection = new ModelConnection({
      ...this.connectionOptions(),
      label: 'the judge',
      provider,
      isPlain: true,
    });
    this.judgeConnections.push(connection);
    const gateway = await connection.open(this.resources);
    const conversation = { gateway, model, wire: provider.wire, signal: this.ending.signal };
    const verdict = await askJudge(conversation, question, this.transcript.events).catch((error) => {
      const { failure } = connection;
      if (!failure) throw error;
      // Whatever stopped the judge, it was not the agent.
      throw failure instanceof AssayError
        ? failure
        : new AppError(failure.message, 'Set judge in the config to another model.');
    });
    if (connection.cutPrompt) throw connection.cutPrompt;
    return this.transcript.note({ type: 'judge', question, ...verdict });
  }
}
