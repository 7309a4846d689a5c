import { setTimeout as sleep } from 'node:timers/promises';
import type { Reply } from '../../../mcp/protocol/types.js';
import { isBroken } from '../calls/caller.js';
import { requestOf, slowReads } from './core/again.js';
import { type CheckContext, defineCheck, fail, type Outcome, pass, type Read, shown, unknown } from './core/define.js';

export const cancellationCheck = defineCheck({
  name: 'cancellation',
  order: 100,
  run: checkCancellation,
  rules: [
    {
      id: 'crash-on-cancel',
      severity: 'error',
      summary:
        'A slow read was cancelled, and the server then ended or stopped answering. Apps cancel whenever the user interrupts them.',
      fix: 'Stop the work when it is cancelled, send no reply, and catch what a late reply throws.',
    },
  ],
});

const SLOW_MS = 200;
const SETTLING_MS = 150;

/** The reply to a ping after the work would have ended. `null` if the call ended before it could be cancelled. */
async function afterCancelling({ caller, connection }: CheckContext, read: Read): Promise<Reply | null> {
  const { tool, call } = read;
  if (!(await caller.isReadyFor(requestOf(read)))) return null;
  const params = { name: tool.name, arguments: call.arguments };
  // A request that times out is cancelled, in the way of its revision and transport.
  const reply = await connection.request('tools/call', params, {
    inputSchema: tool.inputSchema,
    seconds: SLOW_MS / 2000,
  });
  if (reply.kind !== 'timeout') return null;
  await Promise.all([connection.ping(), sleep(call.milliseconds + SETTLING_MS)]);
  const pong = await connection.ping();
  if (isBroken(pong)) caller.markStale();
  return pong;
}

async function checkCancellation(context: CheckContext): Promise<Outcome<'crash-on-cancel'>[]> {
  const { caller, connection, reads } = context;
  const candidates = slowReads(reads, SLOW_MS);
  if (candidates.length === 0 || isBroken(await connection.ping(1))) return [];
  for (const read of candidates) {
    const subject = { kind: 'tool' as const, name: read.tool.name };
    const pong = await afterCancelling(context, read);
    if (!pong) continue;
    if (!isBroken(pong)) return [pass('can be cancelled.', subject)];
    // A server behind a URL that stays down cannot be tried again.
    const second = (await caller.revive()) ? await afterCancelling(context, read) : pong;
    return second && isBroken(second)
      ? [fail('crash-on-cancel', 'takes the server down when it is cancelled.', shown(connection, pong), { subject })]
      : [unknown('was cancelled, and the server went down once but not again.', subject)];
  }
  return [];
}
