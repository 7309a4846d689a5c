import type { ServerTarget } from '../target/target.js';
import { secretsOf } from '../target/target-secrets.js';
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

/** Runs `use` with a connection, and leaves no process behind however that ends. */
export async function withConnection<T>(
  target: ServerTarget,
  options: ConnectOptions,
  use: (connection: Connection) => Promise<T>,
): Promise<T> {
  options.onProgress?.({ stage: 'starting' });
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
}
