import { setTimeout as sleep } from 'node:timers/promises';
import { isObject, type JsonObject, objectOr, ownValue, textOf } from '../../base/json.js';
import { numberOr } from '../../base/schema/sample.js';
import { resultOf } from '../protocol/reply.js';
import type { Reply } from '../protocol/types.js';
import { type Answerer, responsesTo } from './client-input.js';
import type { WireWatch } from './wire-watch.js';

const POLL_MS = { usual: 200, least: 20 };
const STATUSES = ['working', 'input_required', 'completed', 'failed', 'cancelled'];
/** By status, what a task of the extension must hold. */
const PAYLOADS: Record<string, string> = { input_required: 'inputRequests', completed: 'result', failed: 'error' };

export interface TaskMeans {
  send(method: string, params: JsonObject): Promise<Reply>;
  answer: Answerer;
  watch: WireWatch;
  seconds: number;
}

function noteShape(task: JsonObject, watch: WireWatch): void {
  const missing = ['taskId', 'status', 'createdAt', 'lastUpdatedAt', watch.stateless ? 'ttlMs' : 'ttl'].find(
    (key) => task[key] === undefined,
  );
  if (missing) watch.note('task', `returns a task with no ${missing}`, task);
  else if (!STATUSES.includes(textOf(task.status)))
    watch.note('task', 'gives a task a status that MCP does not define', task.status);
  if (/^(\D{0,12}\d{1,6})$/.test(textOf(task.taskId)))
    watch.note('unsafe', 'numbers its tasks, so that another client can guess their IDs', task.taskId);
}

/** The reply that a task of the extension has come to, or `null` while it goes on. */
async function step(
  task: JsonObject,
  answered: Set<string>,
  { send, answer, watch }: TaskMeans,
): Promise<Reply | null> {
  const { taskId, status, result, error } = task;
  const payload = ownValue(PAYLOADS, textOf(status));
  if (payload && !isObject(task[payload])) watch.note('task', `reports a task as ${status} with no ${payload}`, task);
  if (status === 'completed') return { kind: 'result', result: result ?? null };
  if (status === 'failed' || status === 'cancelled')
    return { kind: 'error', error: error ?? { message: task.statusMessage ?? `The task is ${status}.` } };
  const open = Object.entries(objectOr(task.inputRequests)).filter(([key]) => !answered.has(key));
  if (open.length === 0) return null;
  const inputResponses = responsesTo(Object.fromEntries(open), answer);
  for (const [key] of open) answered.add(key);
  const acknowledged = await send(inputResponses ? 'tasks/update' : 'tasks/cancel', {
    taskId,
    ...(inputResponses && { inputResponses }),
  });
  if (acknowledged.kind !== 'result')
    watch.note('task', 'does not acknowledge an update or a cancellation of a task', acknowledged);
  return inputResponses ? null : { kind: 'result', result: { resultType: 'input_required' } };
}

/** Polls a task until it has a result. One that takes longer than the timeout is cancelled. */
export async function followTask(created: JsonObject, means: TaskMeans): Promise<Reply> {
  const { send, watch, seconds } = means;
  const { taskId } = created;
  const [end, answered] = [performance.now() + seconds * 1000, new Set<string>()];
  noteShape(created, watch);
  while (performance.now() < end) {
    const reply = await send('tasks/get', { taskId });
    if (reply.kind === 'error') watch.note('task', 'cannot find a task that it has just returned', reply.error);
    if (reply.kind !== 'result') return reply;
    const task = resultOf(reply);
    // Before the extension, the result and any question came by a request of their own.
    if (!watch.stateless && task.status !== 'working') return send('tasks/result', { taskId });
    const final = watch.stateless && (await step(task, answered, means));
    if (final) return final;
    const asked = numberOr(task.pollIntervalMs ?? task.pollInterval, POLL_MS.usual);
    await sleep(Math.max(Math.min(asked, end - performance.now()), POLL_MS.least));
  }
  await send('tasks/cancel', { taskId });
  return { kind: 'timeout', seconds, progressing: true };
}
