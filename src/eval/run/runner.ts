import { setMaxListeners } from 'node:events';
import type { ReadyAgent } from '../../agents/drivers/agent.js';
import { AppError, type AssayError } from '../../base/errors.js';
import { uniqueBy } from '../../base/lists.js';
import type { Suite } from '../plan/plan.js';
import { unknownPrice, unpricedModel } from '../plan/prices.js';
import type { Cell, ResolvedEnvironment } from '../plan/types.js';
import type { Attempt, TranscriptEvent } from '../store/attempt.js';
import { saveAttempt } from '../store/runs.js';
import type { Slot } from '../store/slots.js';
import { blameAttempt, runAttempt } from './attempt.js';
import type { Budget } from './budget.js';
import { AccountError } from './model-failures.js';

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
  ready: ReadyAgents;
  /** The environments whose servers did not start. */
  broken: Map<ResolvedEnvironment, AssayError>;
  budget: Budget;
  concurrency: number;
  timeoutSeconds: number;
  onEvent(event: RunEvent): void;
}

const keyOf = ({ agent, sandbox }: Cell): string => `${sandbox.hasOwnSystem} ${agent.label}`;

export type ReadyAgents = Map<string, ReadyAgent | AssayError>;

/** Finds or installs each agent. Under a budget, it throws a `UsageError` for an app whose model has no price. */
export async function prepareAgents(
  { evals }: Suite,
  maxCost: number | null,
  onEvent: RunContext['onEvent'],
): Promise<ReadyAgents> {
  const ready: ReadyAgents = new Map();
  for (const cell of uniqueBy(
    evals.flatMap(({ cells }) => cells),
    keyOf,
  )) {
    const { agent, sandbox } = cell;
    const onInstall = (version: string): void =>
      onEvent({ type: 'installing', app: `${agent.spec.app ?? agent.spec.use} ${version}` });
    const prepared = await agent
      .prepare(sandbox, onInstall)
      .catch((error) => (error instanceof AppError ? error : Promise.reject(error)));
    const model = maxCost !== null && unpricedModel(agent, prepared instanceof AppError ? null : prepared.version);
    if (model) throw unknownPrice(model, agent.label);
    ready.set(keyOf(cell), prepared);
  }
  return ready;
}

/** Makes the attempts, a few at a time, and saves each as it ends. Nothing of an attempt is kept in memory after that. */
export async function runSlots(suite: Suite, context: RunContext): Promise<void> {
  const { directory, slots, ready, budget, concurrency, timeoutSeconds, onEvent } = context;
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
