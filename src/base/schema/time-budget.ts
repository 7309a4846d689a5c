import { createContext, Script } from 'node:vm';
import { codeOf } from '../errors.js';
import type { JsonObject } from '../json.js';

/** A server's `pattern` can backtrack for ever, and only the vm's timeout can stop a running pattern. */
const TIME_LIMIT_MS = 2000;
/** Once slow tasks have taken this long, each further one gets only a moment, which a sound schema does not need. */
const PATIENCE_MS = 4000;
const MOMENT_MS = 50;
const TOTAL_MS = 6000;
/** A connection that lasts for days must not use its budget up for good. */
const WINDOW_MS = 60_000;
const SLOW_MS = 10;

export const OUT_OF_TIME = `it is past our limit of ${TIME_LIMIT_MS / 1000} seconds, or ${TOTAL_MS / 1000} seconds a minute for the slow checks of one listing`;

/** The task was not started, or was stopped. */
export class OutOfTime extends Error {
  constructor(readonly wasTried: boolean) {
    super(OUT_OF_TIME);
  }
}

const runTask = new Script('task()');
let taskContext: ReturnType<typeof createContext> | undefined;

/** The time that slow tasks share, so that many bad patterns cost little more than a few. */
export class TimeBudget {
  private since = 0;
  private spent = 0;

  run<T>(task: () => T): T {
    const started = performance.now();
    if (this.spent === 0 || started - this.since > WINDOW_MS) [this.since, this.spent] = [started, 0];
    if (this.spent >= TOTAL_MS) throw new OutOfTime(false);
    taskContext ??= createContext({});
    taskContext.task = task;
    try {
      return runTask.runInContext(taskContext, {
        timeout: this.spent < PATIENCE_MS - SLOW_MS ? TIME_LIMIT_MS : MOMENT_MS,
      });
    } catch (error) {
      throw codeOf(error) === 'ERR_SCRIPT_EXECUTION_TIMEOUT' ? new OutOfTime(true) : error;
    } finally {
      const took = performance.now() - started;
      if (took > SLOW_MS) this.spent += took;
    }
  }
}

const budgets = new WeakMap<JsonObject, TimeBudget>();

/** Gives the schemas of one listing one budget, which no other listing can spend. */
export function shareBudget(roots: JsonObject[]): void {
  const budget = new TimeBudget();
  for (const root of roots) budgets.set(root, budget);
}

/** A schema that belongs to no listing has a budget to itself. */
export function budgetOf(root: JsonObject): TimeBudget {
  if (!budgets.has(root)) shareBudget([root]);
  return budgets.get(root) as TimeBudget;
}
