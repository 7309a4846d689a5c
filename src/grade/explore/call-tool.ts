import { UsageError } from '../../base/errors.js';
import type { JsonObject } from '../../base/json.js';
import { type ConnectOptions, withConnection } from '../../mcp/client/connect.js';
import { listTools } from '../../mcp/client/listing.js';
import { topInputs } from '../../mcp/effects/roles.js';
import { readReply } from '../../mcp/protocol/reply.js';
import { toolOf, toolsOf } from '../../mcp/protocol/tool.js';
import type { Reply } from '../../mcp/protocol/types.js';
import type { Target } from '../../mcp/target/target.js';
import { toTarget } from '../../mcp/target/target.js';
import { addArguments } from '../../mcp/target/target-secrets.js';
import { Caller } from './calls/caller.js';
import { coerce } from './values/given.js';

export interface CallToolOptions extends ConnectOptions {
  /** Sent as they are, valid or not. */
  arguments?: JsonObject;
  /** Further arguments as text, each read as the type that the tool's schema gives it. */
  textArguments?: Record<string, string>;
  /** Told when the server does not list the tool. The call is made all the same. */
  onUnlisted?: (listed: string[]) => void;
}

/** Makes one call, whatever the tool does, and returns the reply with secrets masked. */
export async function callTool(
  given: Target | string,
  name: string,
  options: CallToolOptions = {},
): Promise<CallResult> {
  const target = toTarget(given);
  if (target.kind === 'file')
    throw new UsageError('A saved file has no tools to call.', 'Give the command or URL of the server.');
  return withConnection(target, options, async (connection) => {
    const [greeting, { replyTokens }] = await Promise.all([connection.open(), import('../infer/replies/tokens.js')]);
    const tools = toolsOf({ ...greeting, tools: (await listTools(connection)).tools });
    const listed = tools.find((tool) => tool.name === name);
    if (!listed) options.onUnlisted?.(tools.map((tool) => tool.name));
    const tool = listed ?? toolOf({ name });

    const typed = Object.entries(options.textArguments ?? {}).map(([key, text]) => {
      const input = topInputs(tool).find(({ slot }) => slot.name === key);
      return [key, input ? coerce(text, input.slot) : text];
    });
    const draft = { arguments: { ...options.arguments, ...Object.fromEntries(typed) }, inputs: [], valid: true };
    const caller = new Caller(connection, (called) => options.onProgress?.({ stage: 'calling', tool: called }));
    addArguments(connection.secrets, draft.arguments);
    const call = await caller.send({ tool, purpose: 'typical', draft });
    // A write may still be on its way to disk, so the server gets its chance to end by itself.
    if (readReply(call.reply).status !== 'broken') await connection.close();

    const { secrets } = connection;
    return {
      format: 1,
      tool: name,
      arguments: secrets.maskAll(call.arguments),
      ok: readReply(call.reply).status === 'ok',
      milliseconds: call.milliseconds,
      tokens: replyTokens(call),
      reply: secrets.maskReply(call.reply),
    };
  });
}

/** One call, as `call` prints it. */
export interface CallResult {
  format: 1;
  tool: string;
  arguments: JsonObject;
  ok: boolean;
  milliseconds: number;
  tokens: number;
  reply: Reply;
}
