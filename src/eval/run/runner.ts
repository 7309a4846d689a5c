import { setMaxListeners } from 'node:events';
import type { Agent, ReadyAgent } from '../../agents/drivers/agent.js';
import { AppError, type AssayError } from '../../base/errors.js';
import type { Suite } from '../plan/plan.js';
import type { Cell, ResolvedEnvironment } from '../plan/types.js';
import type { Attempt, TranscriptEvent } from '../store/attempt.js';
import { saveAttempt } from '../store/runs.js';
import type { Slot } from '../store/slots.js';
import { blameAttempt, runAttempt } from './attempt.js';
import type { Budget } from './budget.js';
import { AccountError } from './model-connection.js';

export type RunEvent =
  | { type: 'installing'; app: string }
  /** `done` counts the attempts of a resumed run that were there already. */
  | { type: 'begun'; directory: string; planned: number; done: number }
  | { type: 'started'; slot: Slot }
  | { type: 'happened'; slot: Slot; event: TranscriptEvent }
  | { type: 'finished'; slot: Slot; attempt: Attempt; spent: number };

export interface RunContext {
  directory: string;
  slots: Slot[];
  /** The environments whose servers did not start. */
  broken: Map<ResolvedEnvironment, AssayError>;
  budget: Budget;
  concurrency: number;
  timeoutSeconds: number;
  onEvent(event: RunEvent): void;
}

const keyOf = ({ agent, sandbox }: Cell): string => `${sandbox.hasOwnSystem} ${agent.label}`;

async function prepareAgents({ evals }: Suite, { onEvent }: RunContext): Promise<Map<string, ReadyAgent | AssayError>> {
  const ready = new Map<string, ReadyAgent | AssayError>();
  const prepare = ({ agent, sandbox }: Cell): ReturnType<Agent['prepare']> =>
    agent.prepare(sandbox, (version) =>
      onEvent({ type: 'installing', app: `${agent.spec.app ?? agent.spec.use} ${version}` }),
    );
  for (const cell of evals.flatMap(({ cells }) => cells)) {
    if (ready.has(keyOf(cell))) continue;
    const prepared = await prepare(cell).catch((error) => (error instanceof AppError ? error : Promise.reject(error)));
    ready.set(keyOf(cell), prepared);
  }
  return ready;
}

/** Makes the attempts, a few at a time, and saves each as it ends. Nothing of an attempt is kept in memory after that. */
export async function runSlots(suite: Suite, context: RunContext): Promise<void> {
  const { directory, slots, budget, concurrency, timeoutSeconds, onEvent } = context;
  const ready = await prepareAgents(suite, context);
  const evals = new Map(suite.evals.map((one) => [one.planned, one]));
  const queue = slots.values();
  setMaxListeners(concurrency + 1, budget.signal);
  const work = async (): Promise<void> => {
    for (const slot of queue) {
      const definition = evals.get(slot.eval);
      const cell = definition?.cells.find(({ planned }) => planned === slot.cell);
      if (budget.isSpent || budget.signal.aborted || !definition || !cell) return;
      onEvent({ type: 'started', slot });
      const agent = (context.broken.get(cell.environment) ?? ready.get(keyOf(cell))) as ReadyAgent | AssayError;
      const finished = await runAttempt({
        suite,
        slot,
        eval: definition,
        cell,
        ready: agent,
        budget,
        timeoutSeconds,
        onEvent: (event) => onEvent({ type: 'happened', slot, event }),
      });
      if (!finished) return;
      if (finished.error instanceof AccountError) ready.set(keyOf(cell), finished.error);
      saveAttempt(directory, finished.attempt, finished.events);
      onEvent({ type: 'finished', slot, attempt: finished.attempt, spent: budget.spent });
    }
  };
  process.on('unhandledRejection', blameAttempt);
  const workers = Array.from({ length: Math.min(concurrency, slots.length) }, () =>
    work().catch((error) => budget.halt(error)),
  );
  await Promise.all(workers).finally(() => process.off('unhandledRejection', blameAttempt));
}
