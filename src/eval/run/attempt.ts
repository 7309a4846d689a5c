import { AsyncLocalStorage } from 'node:async_hooks';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { AppError, AssayError, explained, messageOf } from '../../base/errors.js';
import { excerpt } from '../../base/text.js';
import { behaviourOf } from '../authoring/behaviour.js';
import { type Eval, TruthMoved } from '../plan/types.js';
import type { Attempt, Outcome, TranscriptEvent } from '../store/attempt.js';
import { totalUsage } from './model-connection.js';
import { type AttemptInput, RunningAttempt } from './running-attempt.js';

export interface Finished {
  attempt: Attempt;
  events: TranscriptEvent[];
  error: unknown;
}

function verdictOf(error: unknown): { outcome: Outcome; reason: string | null } {
  if (error === null) return { outcome: 'pass', reason: null };
  if (error instanceof TruthMoved) return { outcome: 'moved', reason: error.message };
  if (error instanceof AssayError) return { outcome: 'setup', reason: explained(error) };
  // No reply of an agent's can cause this one.
  if (error instanceof ReferenceError || /^Invalid Chai property/.test(messageOf(error)))
    return {
      outcome: 'setup',
      reason: `The eval itself is broken: ${messageOf(error).replace('Invalid Chai property:', 'there is no matcher')}`,
    };
  // A TypeError may be the eval's slip, or may come of what the agent left out. Its line lets a person tell.
  const [, line] = error instanceof TypeError ? (/([\w.-]+\.eval\.\w+:\d+)/.exec(error.stack ?? '') ?? []) : [];
  return { outcome: 'fail', reason: `${messageOf(error)}${line ? ` (${line})` : ''}` };
}

const currentAttempt = new AsyncLocalStorage<AbortController>();

/** An eval that does not await its own promise fails its attempt, and not the run. */
export function blameAttempt(error: unknown): void {
  const ending = currentAttempt.getStore();
  if (!ending) throw error;
  ending.abort(error);
}

async function conduct(running: RunningAttempt, { body }: Eval): Promise<null> {
  await body(running.context());
  for (const work of running.pending) await work;
  await nextTurn();
  const refusal = running.transcript.events.find((event) => event.type === 'judge' && !event.pass);
  if (refusal?.type === 'judge')
    throw new Error(`The judge said no to "${excerpt(refusal.question, 80)}": ${refusal.reason}`);
  return null;
}

/** Resolves to `null` if the run was stopped first. */
export async function runAttempt(input: AttemptInput): Promise<Finished | null> {
  const { slot, cell, ready, budget, eval: definition } = input;
  const running = new RunningAttempt(input);
  const { ending, resources, transcript } = running;
  const [startedAt, started] = [new Date().toISOString(), performance.now()];
  const onTimeout = (): void => {
    const log = transcript.events.findLast(({ type }) => type === 'log');
    const message = `The attempt did not end within ${definition.seconds} s.`;
    const neverBegan = cell.agent.provider !== null && !running.modelConnection?.usages.length;
    // Time that went on waiting for a busy API was not the agent's.
    const wasKeptWaiting = (running.modelConnection?.waitedMs ?? 0) > definition.seconds * 250;
    ending.abort(
      neverBegan || wasKeptWaiting
        ? new AppError(
            message,
            log?.type === 'log'
              ? `Last came: ${log.text}.`
              : 'No answer had come from the model. For a slow one, raise --attempt-timeout.',
          )
        : new Error(message),
    );
  };
  const timer = setTimeout(onTimeout, Math.min(definition.seconds * 1000, 2 ** 31 - 1));
  const onStop = (): void => ending.abort(budget);
  budget.signal.addEventListener('abort', onStop);
  const aborted = new Promise((resolve) =>
    ending.signal.addEventListener('abort', () => resolve(ending.signal.reason)),
  );
  const error = await Promise.race([
    aborted,
    currentAttempt
      .run(ending, () => conduct(running, definition))
      .catch((thrown) => thrown ?? new Error('The eval threw nothing.')),
  ]);
  const milliseconds = Math.round(performance.now() - started);
  clearTimeout(timer);
  budget.signal.removeEventListener('abort', onStop);
  ending.abort();
  await resources.close();
  if (error === budget) return null;

  const { modelConnection, judgeConnections, jobServer } = running;
  const [teardownFailure] = jobServer.failures.map((failure) => excerpt(resources.secrets.mask(failure), 300));
  if (teardownFailure) transcript.note({ type: 'log', text: `The teardown failed. ${teardownFailure}` });
  // A model that was not shown the whole prompt had no fair try.
  const verdict = verdictOf(verdictOf(error).outcome === 'fail' ? (modelConnection?.cutPrompt ?? error) : error);
  const { outcome, reason } = transcript.note({
    type: 'verdict',
    ...verdict,
    reason: verdict.reason && excerpt(resources.secrets.mask(verdict.reason), 1000),
  });
  const facts = {
    hasServer: Object.keys(cell.environment.servers).length > 0,
    sawModel: running.modelConnection !== null,
    intended: running.first,
  };
  const judged = judgeConnections.flatMap(({ usages, dropped }) => [...usages, ...dropped]);
  const attempt: Attempt = {
    format: 1,
    id: slot.id,
    eval: slot.eval.id,
    harness: slot.cell.harness,
    environment: slot.cell.environment,
    repeat: slot.repeat,
    version: ready instanceof AssayError ? null : ready.version,
    model: running.modelConnection?.model ?? cell.agent.model ?? null,
    outcome,
    reason,
    startedAt,
    milliseconds,
    behaviour: behaviourOf(transcript.events, facts),
    usage: modelConnection?.usage ?? null,
    upFrontTokens: modelConnection?.upFrontTokens,
    ...(judged.length > 0 && { judgeUsage: totalUsage(judged) }),
    ...(modelConnection?.cutPrompt && { cutPrompt: explained(modelConnection.cutPrompt) }),
    ...(teardownFailure && { teardownFailure }),
  };
  return { attempt, events: transcript.events, error };
}
