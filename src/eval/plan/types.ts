import type { Agent } from '../../agents/drivers/agent.js';
import type { Sandbox } from '../../agents/sandbox/sandbox.js';
import type { EnvironmentSpec, McpServer, Mode } from '../../agents/specs/environment.js';
import type { HarnessChoice } from '../../agents/specs/harnesses.js';
import type { SandboxName } from '../../agents/specs/sandboxes.js';
import type { JsonObject } from '../../base/json.js';
import type { Config } from '../../config/schema.js';
import type { Version } from '../../mcp/overlay/types.js';
import type { Reply } from '../../mcp/protocol/types.js';
import type { Target } from '../../mcp/target/target.js';
import type { Declared, EvalContext } from '../authoring/evals.js';
import type { Happening } from '../store/attempt.js';
import type { PlannedCell, PlannedEval } from '../store/types.js';

/** What chooses the attempts of a run. It holds no secret, and is stored with the run. */
export interface Selection {
  /** Files of evals, parts of an eval's name, or names of environments. */
  filters?: string[];
  /** The path of the config. */
  config?: string;
  /** These win over what the files and the config say. */
  harness?: HarnessChoice[];
  runs?: number;
  mode?: Mode;
  sandbox?: SandboxName;
  /** Serve agents this version of the overrides, from this file. */
  version?: Version;
  overrides?: string;
  /** Seconds for each attempt. */
  attemptTimeout?: number;
  /** Seconds for each of our own requests to a server. */
  timeout?: number;
}

export interface EvalProject {
  /** Where the config is. */
  folder: string;
  config: Config;
  configPath: string | null;
  variables: Record<string, string>;
  /** Given on the command line. It takes the place of the target of a jobs file or the config. */
  target?: Target;
}

export interface AttemptContext extends EvalContext {
  /** Calls the job's server past the agent, and outside the transcript. */
  callAside(tool: string, args: JsonObject): Promise<Reply>;
  note(happening: Happening): void;
}

/** An eval as a file declares it. */
export interface LoadedEval extends Omit<Declared, 'body'> {
  /** Changes when the eval does. */
  source: string;
  /** For a job: its server, even in the cell that is without it. */
  truthServer?: Record<string, McpServer>;
  /** Calls whose tools and inputs the server must list. */
  namedCalls?: NamedCall[];
  needsJudge?: boolean;
  body(context: AttemptContext): unknown;
}

export type Server = McpServer & { mode: Mode };

/** An environment with the config's settings under it, and its targets found. */
export interface ResolvedEnvironment extends Omit<EnvironmentSpec, 'mcp' | 'sandbox'> {
  name: string;
  servers: Record<string, Server>;
}

export interface Cell {
  planned: PlannedCell;
  agent: Agent;
  environment: ResolvedEnvironment;
  sandbox: Sandbox;
}

export interface Eval extends Omit<LoadedEval, 'truthServer'> {
  planned: PlannedEval;
  cells: Cell[];
  truthServer: Record<string, Server>;
  seconds: number;
}

/** The answer was wrong, and the right one changed while the agent worked. */
export class TruthMoved extends Error {}

export interface NamedCall {
  tool: string;
  arguments?: object;
}
