import { ServerError, UsageError } from '../../base/errors.js';
import type { JsonObject } from '../../base/json.js';
import { asToolReply, plainResult, readReply, type ToolResult } from '../protocol/reply.js';
import { type Tool, toolsOf } from '../protocol/tool.js';
import type { Reply } from '../protocol/types.js';
import { type Target, toTarget } from '../target/target.js';
import type { Elicit } from './client-input.js';
import { type ConnectOptions, withConnection } from './connect.js';
import type { Connection } from './connection.js';
import { isDropped, listTools } from './listing.js';

/** One lasting connection to a server. */
export interface Session {
  /** As they were listed when it was opened. */
  tools: Tool[];
  /** Calls any tool, whatever it does. A refusal is a result, and a crash or a timeout rejects with a `ServerError`. */
  call(tool: string, args?: JsonObject): Promise<ToolResult>;
  /** Reads a resource. */
  read(uri: string): Promise<ToolResult>;
  /** Gets a prompt, as the text of its messages. */
  prompt(name: string, args?: Record<string, string>): Promise<ToolResult>;
  close(): Promise<void>;
}

export interface SessionOptions extends ConnectOptions {
  /** The answer to each question that the server asks its user. By default they are declined. */
  elicit?: Elicit;
}

function resultFrom(connection: Connection, name: string, raw: Reply): ToolResult {
  const reply = connection.secrets.maskReply(raw);
  const { status, text } = readReply(reply);
  if (status !== 'broken') return plainResult(reply);
  throw new ServerError(
    `${name} gave no result: ${text}.`,
    'Fix the server, and connect again.',
    reply.kind === 'closed' ? reply.stderr : [],
  );
}

/** Starts or reaches a server, and keeps the connection until it is closed, so that the server's state lasts. */
export async function connect(given: Target | string, options: SessionOptions = {}): Promise<Session> {
  const target = toTarget(given);
  if (target.kind === 'file')
    throw new UsageError('A saved file has no tools to call.', 'Give the command or URL of the server.');
  return new Promise((resolve, reject) => {
    const ended: Promise<void> = withConnection(target, options, async (connection) => {
      connection.requests.elicit = options.elicit;
      connection.requests.offersElicitation = options.elicit !== undefined;
      const listed = toolsOf({ ...(await connection.open()), tools: (await listTools(connection)).tools });
      const tools = listed.filter((tool) => !isDropped(tool, connection));
      let isOpen = true;
      const ask = (method: string, params: JsonObject): Promise<Reply> => {
        if (!isOpen) throw new UsageError('The connection is closed.', 'Call connect again.');
        return connection.request(method, params, {
          inputSchema: tools.find(({ name }) => name === params.name)?.inputSchema,
        });
      };
      await new Promise<void>((release) =>
        resolve({
          tools,
          call: async (name, args = {}) =>
            resultFrom(connection, name, await ask('tools/call', { name, arguments: args })),
          read: async (uri) => resultFrom(connection, uri, asToolReply(await ask('resources/read', { uri }))),
          prompt: async (name, args = {}) =>
            resultFrom(connection, name, asToolReply(await ask('prompts/get', { name, arguments: args }))),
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
