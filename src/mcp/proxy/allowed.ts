import { ServerError } from '../../base/errors.js';
import { requireTools } from '../protocol/require.js';
import { connectThrough } from './client.js';
import type { ProxyOptions } from './relay.js';

/** Throws unless an app would be given each of these tools. A server that cannot be listed yet is left to the app. */
export async function requireAllowed(allow: string[], proxy: ProxyOptions): Promise<void> {
  if (allow.length === 0) return;
  try {
    const { tools, close } = await connectThrough(proxy, 'the server');
    await close();
    requireTools('--allow', allow, tools);
  } catch (error) {
    if (!(error instanceof ServerError)) throw error;
  }
}
