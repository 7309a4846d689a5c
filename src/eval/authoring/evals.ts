import type { Environment } from '../../agents/specs/environment.js';
import type { HarnessChoice } from '../../agents/specs/harnesses.js';
import { UsageError } from '../../base/errors.js';
import type { Elicit } from '../../mcp/client/client-input.js';
import type { ToolEvent, Usage } from '../store/attempt.js';
import type { CellRole } from '../store/types.js';

export interface EvalGate {
  /** The least pass rate, from 0 to 1, of each cell but the baseline. */
  passRate?: number;
  /** How much each variant's pass rate must lie above the baseline's. */
  minLift?: number;
}

export interface EvalOptions {
  compare?: { baseline: Environment; variants: Environment[] };
  /** For an eval that compares nothing. */
  environment?: Environment;
  harness?: HarnessChoice | HarnessChoice[];
  /** Attempts in each cell. */
  runs?: number;
  gate?: EvalGate;
  /** Seconds for each attempt. */
  attemptTimeout?: number;
  /** The call that an agent should make first, for the metric of that name. */
  first?: { tool: string; arguments?: Record<string, unknown> };
  /** How the direct and fake harnesses answer a server's question to the user. By default they decline. */
  elicit?: Elicit;
}

/** What an agent did with one message. */
export interface Turn {
  text: string;
  toolCalls: ToolEvent[];
  /** `null` where the gateway did not see the model. */
  usage: Usage | null;
}

export interface EvalContext {
  attempt: { id: string; repeat: number; cell: { harness: string; environment: string; role: CellRole } };
  /** Sends the next message of the conversation. */
  send(prompt: string): Promise<Turn>;
  /** Asks a model about the conversation so far. A "no" fails the attempt. */
  judge(question: string): Promise<{ pass: boolean; reason: string }>;
}

export type EvalBody = (context: EvalContext) => unknown;

export interface Declared {
  /** The names of its groups, and then its own. */
  titles: string[];
  options: EvalOptions;
  /** The titles of the group whose gate it counts toward. */
  gatedBy: string[];
  body: EvalBody;
}

interface Collector {
  declared: Declared[];
  scope: Omit<Declared, 'body'>;
}

/** On the global object, since an eval file may load a second copy of this package. */
const COLLECTOR = Symbol.for('mcp-assay.collector');
const shared = globalThis as { [COLLECTOR]?: Collector };

type Arguments<Body> = [body: Body] | [options: EvalOptions, body: Body];

function enter<Body>(title: string, rest: Arguments<Body>): [Collector, Collector['scope'], Body] {
  const collector = shared[COLLECTOR];
  if (!collector) throw new UsageError('group and evaluate belong in a *.eval.ts file.', 'Run it with mcp-assay eval.');
  const [options, body] = rest.length === 1 ? [{}, rest[0]] : rest;
  if (typeof title !== 'string' || typeof body !== 'function')
    throw new UsageError(
      'group and evaluate take a name, any options, and then a function.',
      'Put them in that order.',
    );
  const { scope } = collector;
  const titles = [...scope.titles, title];
  return [
    collector,
    { titles, options: { ...scope.options, ...options }, gatedBy: options.gate ? titles : scope.gatedBy },
    body,
  ];
}

/** Gives the evals that `body` declares a name and options in common. */
export function group(name: string, ...rest: Arguments<() => void>): void {
  const [collector, inner, body] = enter(name, rest);
  const outer = collector.scope;
  collector.scope = inner;
  try {
    if ((body() as unknown) instanceof Promise)
      throw new UsageError(`The function of the group ${name} is async.`, 'Declare its evals with no await.');
  } finally {
    collector.scope = outer;
  }
}

/** Declares an eval. An attempt passes unless `body` throws. */
export function evaluate(name: string, ...rest: Arguments<EvalBody>): void {
  const [collector, scope, body] = enter(name, rest);
  collector.declared.push({ ...scope, body });
}

/** The evals that are declared while `load` runs. */
export async function collectEvals(load: () => Promise<unknown>): Promise<Declared[]> {
  const collector = { declared: [], scope: { titles: [], options: {}, gatedBy: [] } };
  shared[COLLECTOR] = collector;
  await load().finally(() => delete shared[COLLECTOR]);
  return collector.declared;
}
