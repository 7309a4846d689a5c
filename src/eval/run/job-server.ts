import { UsageError } from '../../base/errors.js';
import type { JsonObject } from '../../base/json.js';
import type { ShellCommand } from '../../base/process/shell.js';
import { Deadline } from '../../grade/explore/calls/deadline.js';
import { sendStep } from '../../grade/explore/tests/send-step.js';
import { type Asked, type StepMeans, Steps } from '../../grade/explore/tests/steps.js';
import { requireListed } from '../../grade/suite/against-listing.js';
import { Snapshots } from '../../grade/suite/snapshots.js';
import { isCall, type Step, variablesOf } from '../../grade/suite/types.js';
import type { Connection } from '../../mcp/client/connection.js';
import { listTools } from '../../mcp/client/listing.js';
import type { Overrides } from '../../mcp/overlay/types.js';
import { resultText } from '../../mcp/protocol/reply.js';
import { toolsOf } from '../../mcp/protocol/tool.js';
import type { Reply } from '../../mcp/protocol/types.js';
import { connectThrough, type ProxyClient } from '../../mcp/proxy/client.js';
import type { Exchange } from '../../mcp/proxy/relay.js';
import { sharedUpstream } from '../../mcp/proxy/upstream.js';
import type { Eval, Rehearsal, Server, StepList } from '../plan/types.js';
import type { AttemptResources } from './resources.js';

/** One step with the file that it is from. */
type Placed = [path: string, step: Step];

const placed = (lists: StepList[] = []): Placed[] =>
  lists.flatMap(({ path, steps }) => steps.map((step): Placed => [path, step]));
const isCommand = ([, step]: Placed): boolean => !isCall(step);

/** What a failure to start the server should name. */
export function programOf(alias: string, server: Server): string {
  const started = server.kind === 'target' ? server.target : server;
  return typeof started === 'object' && started.kind === 'stdio' ? started.command : alias;
}

/** A job's own use of its server in one attempt. Steps that call the server share its process or session with the agent. */
export class JobServer implements Rehearsal {
  /** Of the teardown, which goes on after each. */
  readonly failures: string[] = [];
  private scope: JsonObject = {};
  private connection: Connection | null = null;
  private readonly started: ShellCommand[] = [];

  constructor(
    private readonly job: Eval,
    private readonly resources: AttemptResources,
    private readonly overrides: Overrides | null,
    private readonly signal?: AbortSignal,
  ) {}

  private get server(): [string, Server] {
    const [only] = Object.entries(this.job.truthServer);
    if (!only) throw new UsageError('This eval has no server to call.', 'Ground truth is for jobs.');
    return only;
  }

  /** As in a tests file, the commands before the first call and after the last run with no server. */
  async setUp(): Promise<JsonObject> {
    const { resources, job } = this;
    if (!job.steps) return {};
    const [setup, after, teardown] = [placed(job.steps.setup), placed(job.steps.after), placed(job.steps.teardown)];
    const all = [...setup, ...after, ...teardown];
    for (const name of all.flatMap(([, step]) => variablesOf(step)))
      resources.secrets.add(name, process.env[name] ?? '', false);
    const firstCall = setup.every(isCommand) ? setup.length : setup.findIndex((one) => !isCommand(one));
    const pending = [...teardown];
    resources.defer(async () => {
      await this.tearDown(pending.filter(isCommand));
      await Promise.all(this.started.map((command) => command.stop()));
    });
    await this.require(setup.slice(0, firstCall));
    if (all.every(isCommand)) return {};

    const client = await this.connect(all);
    resources.defer(() => this.tearDown(pending.splice(0, pending.findLastIndex((one) => !isCommand(one)) + 1)));
    await this.require(setup.slice(firstCall));
    // A setup may have added tools.
    const listing = { ...client.listing, ...(await listTools(client.connection)) };
    for (const [path, step] of all)
      if (!isCall(step) || step.kind !== 'prompt') requireListed(path, [step], toolsOf(listing), {});
    resources.share(this.server[0], sharedUpstream(client.connection, listing));
    const { env, ...results } = this.scope;
    return firstCall < setup.length ? results : {};
  }

  async callAside(tool: string, args: JsonObject): Promise<Reply> {
    const [name, server] = this.server;
    const { proxy } = await this.resources.stage(name, server, this.overrides);
    let isHeldBack = false;
    const tap = () => ({
      onExchange({ answeredBy }: Exchange) {
        isHeldBack = server.mode === 'read-only' && answeredBy !== 'server';
      },
    });
    const client = await connectThrough({ ...proxy, tap }, programOf(name, server));
    const reply = await client.call(tool, args).finally(client.close);
    if (!isHeldBack) return reply;
    throw new UsageError(
      `The ground truth could not be taken: ${resultText(reply)}`,
      `If it only reads, add allow: [${tool}] to the jobs file.`,
    );
  }

  checkState(): Promise<string | null> {
    return this.run(placed(this.job.steps?.after), this.signal);
  }

  private async connect(steps: Placed[]): Promise<ProxyClient> {
    const [name, server] = this.server;
    const asks = steps.some(([, step]) => isCall(step) && step.elicit !== undefined);
    const { elicit = asks ? 'decline' : undefined } = this.job.options;
    const client = await connectThrough(
      await this.resources.unguarded(name, server),
      programOf(name, server),
      elicit,
      this.resources.secrets,
    );
    this.resources.defer(client.close);
    this.connection = client.connection;
    return client;
  }

  private async send(step: Asked): ReturnType<StepMeans['send']> {
    const connection = this.connection as Connection;
    const { requests } = connection;
    const forAgent = requests.elicit;
    requests.elicit = step.elicit;
    return sendStep(connection, step).finally(() => {
      requests.elicit = forAgent;
    });
  }

  /** Resolves to the first failure, in words. */
  private async run(steps: Placed[], signal?: AbortSignal): Promise<string | null> {
    const deadline = new Deadline({ signal });
    const means = {
      secrets: this.resources.secrets,
      deadline,
      snapshots: Snapshots.none(),
      updatesSnapshots: false,
      started: this.started,
      send: (step: Asked) => deadline.within(() => this.send(step)),
    };
    for (const [path, step] of steps) {
      const runner = new Steps('', { ...means, path }, this.scope);
      this.scope = runner.scope;
      const failure = await runner.run([step]);
      if (failure) return [`${path}:${failure.line}: ${failure.message}`, ...failure.diff].join(' ');
    }
    return null;
  }

  private async require(steps: Placed[]): Promise<void> {
    const failure = await this.run(steps, this.signal);
    if (failure) throw new UsageError(`The setup failed. ${failure}`, 'Fix that step.');
  }

  private async tearDown(steps: Placed[]): Promise<void> {
    for (const step of steps) this.failures.push(...[await this.run([step])].filter((failure) => failure !== null));
  }
}
