import type { JsonObject } from '../../base/json.js';
import type { Elicit } from '../../mcp/client/client-input.js';
import type { ProxyOptions } from '../../mcp/proxy/relay.js';
import type { Endpoint } from '../apps/harness.js';
import type { Gateway } from '../gateway/gateway.js';
import type { Provider } from '../gateway/providers.js';
import type { Running } from '../sandbox/process.js';
import type { Sandbox, SandboxJob } from '../sandbox/sandbox.js';
import type { Workspace } from '../sandbox/workspace.js';
import type { Secret } from '../specs/environment.js';
import type { HarnessSpec } from '../specs/harnesses.js';

export interface StagedServer {
  proxy: ProxyOptions;
  transport: Endpoint['kind'];
}

/** What one attempt gives its agent. */
export interface Stage {
  workspace: Workspace;
  sandbox: Sandbox;
  gateway: Gateway | null;
  servers: Record<string, StagedServer>;
  /** The folders of the skills. */
  skills: string[];
  /** The calls that the eval expects. Only the fake harness looks at them. */
  intended: { tool: string; arguments?: JsonObject }[];
  /** The answer to a server's question, for a harness that runs in this process. */
  elicit?: Elicit;
  /** Runs a program in the sandbox, with the environment's variables and its way out. */
  start(job: Omit<SandboxJob, 'workspace'>): Running;
  /** Has `close` called when the attempt ends, however it does. */
  defer(close: () => unknown): void;
  signal: AbortSignal;
  /** For an agent's own tools, where the gateway does not see them. */
  onOwnTool(call: { name: string; input: JsonObject; output: string; ok: boolean }): void;
}

/** Sends one message. Resolves to the reply, or to `null` if the gateway has it. Throws an `AppError` if the agent breaks. */
export type Send = (prompt: string) => Promise<string | null>;

export interface ReadyAgent {
  version: string | null;
  open(stage: Stage): Promise<Send>;
}

/** Whoever does the job: an app, a model by itself, or a script. */
export interface Agent {
  /** Its name in reports. */
  label: string;
  spec: HarnessSpec;
  /** An `app` is a process with a shell, and so needs a sandbox. */
  kind: 'app' | 'model' | 'fake';
  model: string | undefined;
  /** The name under which this version of an app will ask for its model, where that is known beforehand. */
  expectedModel?(version: string | null): string | undefined;
  /** `null` when no model is reached through the gateway. */
  provider: Provider | null;
  /** The keys of an agent that talks to its vendor by itself, by the variable that it reads. */
  keys?: Record<string, Secret>;
  lacksSse?: boolean;
  /** It starts on a prompt before its servers are up. */
  skipsServerWait?: boolean;
  /** Whether it has never been run against the real thing. */
  unverified?: boolean;
  /** Finds or installs it. Throws an `AppError` if it cannot be had. */
  prepare(sandbox: Sandbox, onInstall: (version: string) => void): Promise<ReadyAgent>;
}
