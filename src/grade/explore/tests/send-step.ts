import { textOf } from '../../../base/json.js';
import type { Connection } from '../../../mcp/client/connection.js';
import { asToolReply } from '../../../mcp/protocol/reply.js';
import type { Reply } from '../../../mcp/protocol/types.js';
import type { Call } from '../../evidence/types.js';
import type { Asked } from './steps.js';

async function replyTo(connection: Connection, { kind, tool: name, arguments: args }: Asked): Promise<Reply> {
  if (kind === 'tool') return connection.request('tools/call', { name, arguments: args });
  if (kind === 'resource') return asToolReply(await connection.request('resources/read', { uri: name }));
  // A prompt takes only texts.
  const texts = Object.fromEntries(Object.entries(args).map(([key, value]) => [key, textOf(value)]));
  return asToolReply(await connection.request('prompts/get', { name, arguments: texts }));
}

/** Sends a step once, and keeps it out of the evidence. */
export async function sendStep(connection: Connection, step: Asked): Promise<Call> {
  const started = performance.now();
  const reply = await replyTo(connection, step);
  return {
    tool: step.tool,
    purpose: 'test-other',
    arguments: step.arguments,
    valid: true,
    inputs: [],
    varied: null,
    reply,
    milliseconds: performance.now() - started,
    leaks: connection.secrets.leaksIn(reply),
  };
}
