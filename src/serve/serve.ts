import type { Readable, Writable } from 'node:stream';
import { type AssayError, ServerError } from '../base/errors.js';
import { DEFAULT_TIMEOUT_SECONDS } from '../mcp/client/connect.js';
import { CURE_FOR_TOO_MUCH } from '../mcp/client/diagnose.js';
import type { Stale } from '../mcp/overlay/types.js';
import { readReply } from '../mcp/protocol/reply.js';
import type { Reply } from '../mcp/protocol/types.js';
import { requireAllowed } from '../mcp/proxy/allowed.js';
import { UNREAD_BY_APP } from '../mcp/proxy/backlog.js';
import { serveHttp } from '../mcp/proxy/http-front.js';
import { readOnly } from '../mcp/proxy/policy.js';
import { Recording } from '../mcp/proxy/recording.js';
import type { ProxyOptions } from '../mcp/proxy/relay.js';
import { serveStreams } from '../mcp/proxy/stream-front.js';
import { type Target, toTarget } from '../mcp/target/target.js';
import { secretsOf, targetWords } from '../mcp/target/target-secrets.js';
import { upstreamOf } from './upstream.js';

export interface ServeOptions {
  /** Serve HTTP on this loopback port, where 0 means any. Without it, `input` and `output` are served. */
  port?: number;
  /** Stdin by default. */
  input?: Readable;
  /** Stdout by default. */
  output?: Writable;
  /** The file to add each message to, with secrets masked. */
  record?: string;
  /** Refuse every tool that is not known to only read. */
  readOnly?: boolean;
  /** Tools that `readOnly` lets through all the same. One that the server does not list is an error. */
  allow?: string[];
  /** Seconds to wait for the proxy's own requests, and for replies still owed when the input ends. */
  timeout?: number;
  /** Receives the server's stderr, with secrets masked. */
  onStderr?: (line: string) => void;
  /** Told when a server goes away under its client, a limit is passed, or the recording cannot go on. */
  onProblem?: (problem: AssayError) => void;
  /** Told once of each override that is not applied, because the server changed under it. */
  onStale?: (stale: Stale) => void;
}

export interface Serving {
  /** `null` on stdio. */
  url: string | null;
  /** Resolves when the stdio client or its server has gone, or after `close`. */
  closed: Promise<void>;
  close(): Promise<void>;
}

/** The app has stopped reading, so what is still on its way to it will never be taken. */
export class StalledApp extends ServerError {}

/** Serves a target through the proxy, which passes messages on unchanged. */
export async function serve(given: Target | string, options: ServeOptions = {}): Promise<Serving> {
  const { port, input = process.stdin, output = process.stdout, onProblem = () => {} } = options;
  const target = toTarget(given);
  const secrets = secretsOf(target);
  const timeoutSeconds = options.timeout ?? DEFAULT_TIMEOUT_SECONDS;
  const told = new Set<string>();
  const onStale = (stale: Stale): void =>
    void (told.has(stale.message) || (told.add(stale.message) && options.onStale?.(stale)));
  const upstream = await upstreamOf(target, secrets, timeoutSeconds, onStale);
  await requireAllowed(options.allow ?? [], { upstream, timeoutSeconds });
  const recording = options.record === undefined ? null : new Recording(options.record, secrets, onProblem);
  const onLost = (reason: Reply): void => {
    const server = targetWords(target, secrets)[0] ?? 'the server';
    const message = `The connection to ${server} ended: ${secrets.mask(readReply(reason).text)}.`;
    onProblem(
      reason === UNREAD_BY_APP
        ? new StalledApp(message, 'Restart the app if it has stalled, or have the server send less.')
        : new ServerError(
            message,
            reason.kind === 'oversized' ? CURE_FOR_TOO_MUCH : 'To see why, run mcp-assay test on the server.',
          ),
    );
  };
  const proxy: ProxyOptions = {
    upstream,
    timeoutSeconds,
    policy: options.readOnly ? readOnly(options.allow) : undefined,
    tap: () => ({
      onMessage: recording?.connect(),
      onStderr: (line) => options.onStderr?.(secrets.mask(line)),
      onLost,
    }),
  };

  let end = (): void => {};
  const closed = new Promise<void>((resolve) => {
    end = resolve;
  }).then(() => recording?.close());
  const front = port === undefined ? serveStreams(proxy, input, output, end) : await serveHttp(proxy, { port });
  return {
    url: 'url' in front ? front.url : null,
    closed,
    async close() {
      await front.close();
      end();
      await closed;
    },
  };
}
