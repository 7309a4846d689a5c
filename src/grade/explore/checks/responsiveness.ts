import { setTimeout as sleep } from 'node:timers/promises';
import { isBroken } from '../calls/caller.js';
import { again, slowReads } from './core/again.js';
import { type CheckContext, defineCheck, fail, type Outcome, pass, type Read } from './core/define.js';

export const responsivenessCheck = defineCheck({
  name: 'responsiveness',
  order: 60,
  run: checkResponsiveness,
  rules: [
    {
      id: 'call-blocks-server',
      severity: 'warning',
      summary:
        'During a read of a second or more, a ping was answered only once the read had ended, twice over. Other calls and cancellations wait too, and a client may take the server for dead.',
      fix: 'Wait without blocking, or move the work to a thread.',
    },
  ],
});

const SLOW_MS = 1000;
const HEAD_START_MS = 200;
const SAME_TIME_MS = 100;

/** `null` if the call was not slow this time, or either reply is missing. */
async function blocks({ caller, connection }: CheckContext, read: Read): Promise<boolean | null> {
  const timed = async <T>(work: Promise<T>): Promise<[T, number]> => [await work, performance.now()];
  const [[call, ended], [pong, answered]] = await Promise.all([
    timed(again(caller, read)),
    timed(sleep(HEAD_START_MS).then(() => connection.ping())),
  ]);
  return call && !isBroken(call.reply) && !isBroken(pong) && call.milliseconds >= SLOW_MS
    ? answered > ended - SAME_TIME_MS
    : null;
}

async function checkResponsiveness(context: CheckContext): Promise<Outcome<'call-blocks-server'>[]> {
  const candidates = slowReads(context.reads, SLOW_MS);
  if (candidates.length === 0) return [];
  // A server that is slow to answer anything is not held up by the call.
  const started = performance.now();
  if (isBroken(await context.connection.ping(SLOW_MS / 1000)) || performance.now() - started > SLOW_MS / 2) return [];
  for (const read of candidates) {
    const subject = { kind: 'tool' as const, name: read.tool.name };
    const isBlocking = await blocks(context, read);
    if (isBlocking === null) continue;
    return isBlocking && (await blocks(context, read))
      ? [
          fail(
            'call-blocks-server',
            'keeps the server from answering anything else while it runs.',
            'a ping waited for the end of the call',
            { subject },
          ),
        ]
      : [pass('lets a ping be answered while it runs.', subject)];
  }
  return [];
}
