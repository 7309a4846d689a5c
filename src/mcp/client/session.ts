import { ServerError, UsageError } from '../../base/errors.js';
import type { JsonObject } from '../../base/json.js';
import { plainResult, readReply, type ToolResult } from '../protocol/reply.js';
import { type Tool, toolsOf } from '../protocol/tool.js';
import { type Target, toTarget } from '../target/target.js';
import { type ConnectOptions, withConnection } from './connect.js';
import type { Connection } from './connection.js';
import { listTools } from './listing.js';

/** One lasting connection to a server. */
export interface Session {
  /** As they were listed when it was opened. */
  tools: Tool[];
  /** Calls any tool, whatever it does. A refusal is a result, and a crash or a timeout rejects with a `ServerError`. */
  call(tool: string, args?: JsonObject): Promise<ToolResult>;
  close(): Promise<void>;
}

async function call(connection: Connection, tools: Tool[], name: string, args: JsonObject): Promise<ToolResult> {
  const { inputSchema } = tools.find((tool) => tool.name === name) ?? {};
  const reply = connection.secrets.maskReply(
    await connection.request('tools/call', { name, arguments: args }, { inputSchema }),
  );
  const { status, text } = readReply(reply);
  if (status !== 'broken') return plainResult(reply);
  throw new ServerError(
    `${name} gave no result: ${text}.`,
    'Fix the tool, and connect again.',
    reply.kind === 'closed' ? reply.stderr : [],
  );
}

/** Starts or reaches a server, and keeps the connection until it is closed, so that the server's state lasts. */
export async function connect(given: Target | string, options: ConnectOptions = {}): Promise<Session> {
  const target = toTarget(given);
  if (target.kind === 'file')
    throw new UsageError('A saved file has no tools to call.', 'Give the command or URL of the server.');
  return new Promise((resolve, reject) => {
    const ended: Promise<void> = withConnection(target, options, async (connection) => {
      const tools = toolsOf({ ...(await connection.open()), tools: (await listTools(connection)).tools });
      let isOpen = true;
      await new Promise<void>((release) =>
        resolve({
          tools,
          async call(name, args = {}) {
            if (!isOpen) throw new UsageError('The connection is closed.', 'Call connect again.');
            return call(connection, tools, name, args);
          },
          close() {
            isOpen = false;
            release();
            return ended;
          },
        }),
      );
      await connection.close();
    });
    ended.catch(reject);
  });
}
