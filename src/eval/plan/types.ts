import type { Agent } from '../../agents/drivers/agent.js';
import type { Sandbox } from '../../agents/sandbox/sandbox.js';
import type { EnvironmentSpec, McpServer, Mode } from '../../agents/specs/environment.js';
import type { GivenPrice, HarnessChoice, ModelOptions } from '../../agents/specs/harnesses.js';
import type { SandboxName } from '../../agents/specs/sandboxes.js';
import type { Problem } from '../../base/errors.js';
import type { JsonObject } from '../../base/json.js';
import type { Config } from '../../config/schema.js';
import type { Step } from '../../grade/suite/types.js';
import type { Version } from '../../mcp/overlay/types.js';
import type { Reply } from '../../mcp/protocol/types.js';
import type { Target } from '../../mcp/target/target.js';
import type { Declared, EvalContext, Turn } from '../authoring/evals.js';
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
  /** For each harness that has a model, in place of its own settings. The judge keeps its own. */
  baseUrl?: ModelOptions['baseUrl'];
  api?: ModelOptions['api'];
  apiKeyEnv?: ModelOptions['apiKeyEnv'];
  modelHeaders?: ModelOptions['headers'];
  prices?: GivenPrice[];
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

/** Steps with the file that they are from. */
export interface StepList {
  path: string;
  steps: Step[];
}

export interface JobSteps {
  setup: StepList[];
  after: StepList[];
  teardown: StepList[];
}

/** What a job does with its server, past the agent and outside the transcript. */
export interface Rehearsal {
  /** Resolves to the results of the steps, by their names. */
  setUp(): Promise<JsonObject>;
  callAside(tool: string, args: JsonObject): Promise<Reply>;
  /** Why the server's state is not as the job wants it afterwards, or `null`. */
  checkState(): Promise<string | null>;
}

export interface AttemptContext extends EvalContext, Rehearsal {
  /** The calls that would do the job, with this attempt's values. `first` takes the place of the eval's own. */
  intend(first: NamedCall | undefined, others: NamedCall[]): void;
  /** Whether a call that may do more than read reached the server in this turn. */
  hasWritten(turn: Turn): Promise<boolean>;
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
  /** Not known for an eval in code, which may ask for one at any point. */
  needsJudge?: boolean;
  steps?: JobSteps;
  /** Why it cannot run with these flags. It matters only if the filters leave it in. */
  objection?: Pick<Problem, 'message' | 'cure'>;
  /** Throws a `UsageError` if no agent could pass, or any would. */
  rehearse?(context: Rehearsal): Promise<void>;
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
  arguments?: JsonObject;
}
