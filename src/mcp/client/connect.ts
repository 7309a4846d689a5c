import type { ServerTarget } from '../target/target.js';
import { secretsOf, targetWords } from '../target/target-secrets.js';
import { Connection } from './connection.js';

export const DEFAULT_TIMEOUT_SECONDS = 30;

export type Progress =
  | { stage: 'starting' | 'listing' | 'closing' }
  | { stage: 'calling'; tool: string }
  | { stage: 'waiting'; seconds: number }
  | { stage: 'installing' | 'viewing'; app: string };

export interface ConnectOptions {
  /** Seconds to wait for each request. */
  timeout?: number;
  onProgress?: (progress: Progress) => void;
}

/** Runs `use` while the server of a URL is up, if its target says how to start it. `use` gets a target that needs no start. */
export async function whileStarted<T>(
  target: ServerTarget,
  { timeout = DEFAULT_TIMEOUT_SECONDS }: ConnectOptions,
  use: (running: ServerTarget) => Promise<T>,
): Promise<T> {
  if (target.kind !== 'url' || target.start === undefined) return use(target);
  const server = await (await import('./start.js')).startServer(target, target.start, timeout);
  const words = target.words ?? targetWords({ ...target, overrides: undefined, config: undefined }, secretsOf(target));
  try {
    return await use({ ...target, start: undefined, words });
  } finally {
    await server.stop();
  }
}

/** Runs `use` with a connection, and leaves no process behind however that ends. */
export function withConnection<T>(
  target: ServerTarget,
  options: ConnectOptions,
  use: (connection: Connection) => Promise<T>,
): Promise<T> {
  options.onProgress?.({ stage: 'starting' });
  return whileStarted(target, options, async () => {
    const connection = new Connection(target, secretsOf(target), options.timeout ?? DEFAULT_TIMEOUT_SECONDS);
    connection.retrier.onWait = (seconds) => options.onProgress?.({ stage: 'waiting', seconds });
    try {
      if (target.overrides)
        connection.interceptor = new (await import('../overlay/overlay.js')).Overlay(
          target.overrides.overrides,
          connection.secrets,
        );
      return await use(connection);
    } finally {
      await connection.abort();
    }
  });
}
