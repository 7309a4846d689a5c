import { randomBytes } from 'node:crypto';
import { cpSync, mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { Stage, StagedServer } from '../../agents/drivers/agent.js';
import type { Brokered } from '../../agents/sandbox/broker.js';
import { openEgress } from '../../agents/sandbox/egress.js';
import type { Running } from '../../agents/sandbox/process.js';
import type { Sandbox } from '../../agents/sandbox/sandbox.js';
import { Workspace } from '../../agents/sandbox/workspace.js';
import type { Secret } from '../../agents/specs/environment.js';
import { UsageError } from '../../base/errors.js';
import { objectOr, stringOr } from '../../base/json.js';
import { memoize } from '../../base/lists.js';
import { builtFile } from '../../base/package.js';
import { Secrets } from '../../base/secrets/secrets.js';
import { LOCAL_VARIABLES } from '../../base/variables.js';
import { Overlay } from '../../mcp/overlay/overlay.js';
import type { Overrides } from '../../mcp/overlay/types.js';
import type { Upstream } from '../../mcp/proxy/link.js';
import { mocked } from '../../mcp/proxy/mocks.js';
import { overridden } from '../../mcp/proxy/overridden.js';
import { dry, type Policy, readOnly } from '../../mcp/proxy/policy.js';
import type { ProxyOptions } from '../../mcp/proxy/relay.js';
import { parseTarget, type Target } from '../../mcp/target/target.js';
import { secretsOf } from '../../mcp/target/target-secrets.js';
import { readRecordedCalls } from '../../serve/recorded-calls.js';
import { upstreamOf } from '../../serve/upstream.js';
import { TEMPLATE_VARIABLE } from '../plan/environment.js';
import { transportOf } from '../plan/plan.js';
import type { ResolvedEnvironment, Server } from '../plan/types.js';
import { sandboxedUpstream } from './sandboxed-server.js';

const FETCH_PROXY = builtFile('fetch-proxy.cjs');

/** A variable that is not set. Only the attempts that need it fail. */
export class UnsetVariable extends UsageError {
  constructor(user: string, name: string) {
    super(`${user} needs ${name}, which isn't set.`, `Set it in the environment or ${LOCAL_VARIABLES}.`);
  }
}

export interface ResourceOptions {
  sandbox: Sandbox;
  variables: Record<string, string>;
  timeoutSeconds: number;
  onRefused(host: string): void;
}

type Values = NonNullable<ResolvedEnvironment['env']>;

/** One for a whole run, so that all its attempts share a login. */
const outsideOf = memoize((target: Target) => {
  const secrets = secretsOf(target);
  let upstream: Promise<Upstream> | undefined;

  return { secrets, upstream: (seconds: number) => (upstream ??= upstreamOf(target, secrets, seconds)) };
});

const policyOf = memoize(async (server: Server): Promise<Policy | undefined> => {
  const { mode, allow, mocks = [], recording, strict } = server;
  if (mode === 'mock') return mocked(mocks, recording ? await readRecordedCalls(recording.path) : []);
  return { live: undefined, dry, 'read-only': readOnly(allow, !strict) }[mode];
});

/** The folders, servers and ways out of one attempt, and the ending of them all. */
export class AttemptResources {
  readonly secrets = new Secrets();
  private readonly closers: (() => unknown)[] = [];
  private readonly sessions = new Map<string, Upstream>();
  private shared: Workspace | null = null;
  private closed = false;

  constructor(
    private readonly environment: ResolvedEnvironment,
    private readonly options: ResourceOptions,
  ) {}

  get workspace(): Workspace {
    this.shared ??= this.newWorkspace();
    return this.shared;
  }

  /** What is opened after the end, by work that was still under way, is closed at once. */
  readonly defer = (close: () => unknown): void => {
    if (this.closed) void close();
    else this.closers.push(close);
  };

  async close(): Promise<void> {
    this.closed = true;
    for (const close of this.closers.splice(0).reverse())
      await Promise.resolve()
        .then(close)
        .catch(() => {});
  }

  /** The overrides apply to the server that they were written for, and to no other. */
  async stage(name: string, server: Server, overrides: Overrides | null = null): Promise<StagedServer> {
    const { timeoutSeconds } = this.options;
    const [own, policy] = await Promise.all([
      this.sessions.get(name) ?? this.upstreamOf(name, server),
      policyOf(server),
    ]);
    const upstream = overrides ? overridden(own, () => new Overlay(overrides, this.secrets)) : own;
    // A server that runs outside must keep the folders that it was given.
    return {
      transport: transportOf(server),
      proxy: { upstream, policy, timeoutSeconds, conceal: this.secrets, hideRoots: server.kind !== 'stdio' },
    };
  }

  /** The way to a server for the user's own steps, which no mode holds back. */
  async unguarded(name: string, server: Server): Promise<ProxyOptions> {
    return { upstream: await this.upstreamOf(name, server), timeoutSeconds: this.options.timeoutSeconds };
  }

  /** From now on, everyone who is given this server is given this one session. */
  share(name: string, upstream: Upstream): void {
    this.sessions.set(name, upstream);
  }

  /** Resolves to the function that starts the agent's programs. */
  async agentStarter(keys: Values = {}): Promise<Stage['start']> {
    const { env, egress = 'deny-all', servers } = this.environment;
    // In any other mode, a direct way to the server would be a way around the proxy.
    const live = Object.values(servers).filter(({ mode }) => mode === 'live');
    const urls = live
      .flatMap((server) => objectOr(server.kind === 'target' ? server.target : server).url ?? [])
      .map((url) => new URL(String(url)));
    const hosts = urls.map(
      ({ hostname, port, protocol }) => `${hostname}:${port || (protocol === 'https:' ? 443 : 80)}`,
    );
    return this.starter(this.workspace, 'env', { ...keys, ...env }, egress, hosts);
  }

  private newWorkspace(): Workspace {
    const workspace = new Workspace();
    this.defer(() => workspace.remove());
    for (const [name, content] of Object.entries(this.environment.files ?? {})) {
      const path = join(workspace.work, name);
      mkdirSync(dirname(path), { recursive: true });
      if (typeof content === 'string') writeFileSync(path, content);
      else cpSync(content.path, path, { recursive: true, dereference: true });
    }
    return workspace;
  }

  /** `stand` gives what takes the place of each variable's value. */
  private filled(
    place: string,
    values: Values = {},
    stand: (value: string, secret: Secret) => string = (value) => value,
  ): Record<string, string> {
    const fill = (name: string, secret: Secret): string =>
      secret.template.replace(TEMPLATE_VARIABLE, (_, variable: string) => {
        const value = this.options.variables[variable];
        if (!value) throw new UnsetVariable(`secret.${secret.made} for ${place}.${name}`, variable);
        this.secrets.add(variable, value);
        return stand(value, secret);
      });
    return Object.fromEntries(
      Object.entries(values).map(([name, value]) => [name, typeof value === 'string' ? value : fill(name, value)]),
    );
  }

  private async starter(
    workspace: Workspace,
    place: string,
    values: Values,
    policy: NonNullable<ResolvedEnvironment['egress']>,
    alsoAllowed: string[],
  ): Promise<Stage['start']> {
    const { sandbox, onRefused } = this.options;
    const secrets: Brokered[] = [];
    const env = this.filled(place, values, (value, { hosts }) => {
      if (hosts.length === 0) return value;
      const placeholder = `placeholder-${randomBytes(12).toString('hex')}`;
      secrets.push({ placeholder, value, hosts });
      return placeholder;
    });
    const egress = await openEgress({ policy, alsoAllowed, secrets, onRefused }, workspace);
    const running = new Set<Running>();
    this.defer(async () => {
      await Promise.all([...running].map((program) => program.stop()));
      egress.close();
    });
    return (job) => {
      if (this.closed) throw new Error('The attempt has ended.');
      const program = sandbox.start({
        ...job,
        workspace,
        env: { ...workspace.env, ...egress.env, ...env, ...job.env },
        doors: [...job.doors, ...egress.doors],
      });
      running.add(program);
      void program.ended.then(() => running.delete(program));
      return program;
    };
  }

  private async upstreamOf(name: string, server: Server): Promise<Upstream> {
    const { timeoutSeconds, sandbox } = this.options;
    if (server.kind === 'stdio') {
      // An agent that could change the server's files could make it use or give away its secrets.
      const holdsSecret = Object.values(server.env ?? {}).some((value) => typeof value === 'object');
      const start = await this.starter(
        holdsSecret ? this.newWorkspace() : this.workspace,
        `mcp.${name}.env`,
        server.env ?? {},
        this.environment.egress ?? 'allow-all',
        [],
      );
      const env = {
        NODE_OPTIONS: `--require ${JSON.stringify(FETCH_PROXY)} ${stringOr(server.env?.NODE_OPTIONS, '')}`,
      };
      return sandboxedUpstream([server.command, ...server.args], sandbox, (job) =>
        start({ ...job, env, mounts: [...job.mounts, FETCH_PROXY] }),
      );
    }
    const target: Target =
      server.kind === 'target'
        ? typeof server.target === 'object'
          ? server.target
          : parseTarget(server.target ?? '')
        : {
            kind: 'url',
            url: server.url,
            transport: server.kind,
            headers: this.filled(`mcp.${name}.headers`, server.headers),
          };
    const outside = outsideOf(target);
    this.secrets.include(outside.secrets);
    return outside.upstream(timeoutSeconds);
  }
}
