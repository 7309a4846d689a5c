import type { JsonObject } from '../../base/json.js';
import { Secrets } from '../../base/secrets/secrets.js';
import type { Elicit } from '../client/client-input.js';
import { Connection } from '../client/connection.js';
import { listTools } from '../client/listing.js';
import { type Tool, toolsOf } from '../protocol/tool.js';
import type { Listing, Reply } from '../protocol/types.js';
import type { ProxyOptions } from './relay.js';
import { throughProxy } from './relay-transport.js';

export interface ProxyClient {
  connection: Connection;
  listing: Listing;
  tools: Tool[];
  call(name: string, args: JsonObject): Promise<Reply>;
  close(): Promise<unknown>;
}

/** Shakes hands with a server behind the proxy and lists its tools. Throws a `ServerError` if it cannot. */
export async function connectThrough(
  proxy: ProxyOptions,
  name: string,
  elicit?: Elicit,
  secrets: Secrets = proxy.conceal ?? new Secrets(),
): Promise<ProxyClient> {
  const target = { kind: 'stdio', command: name } as const;
  const connection = new Connection(target, secrets, proxy.timeoutSeconds, throughProxy(proxy));
  connection.requests.elicit = elicit;
  connection.requests.offersElicitation = elicit !== undefined;
  try {
    const listing = { ...(await connection.open()), ...(await listTools(connection)) };
    return {
      connection,
      listing,
      tools: toolsOf(listing),
      call: (tool, args) => connection.request('tools/call', { name: tool, arguments: args }),
      close: () => connection.close(),
    };
  } catch (error) {
    await connection.abort();
    throw error;
  }
}
