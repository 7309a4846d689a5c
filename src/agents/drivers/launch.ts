import { randomUUID } from 'node:crypto';
import { builtFile } from '../../base/package.js';
import { serveHttp } from '../../mcp/proxy/http-front.js';
import type { ProxyOptions } from '../../mcp/proxy/relay.js';
import { serveSocket } from '../../mcp/proxy/stream-front.js';
import type { Endpoint, Setup } from '../apps/harness.js';
import type { AppCopy } from '../install/install.js';
import { type Running, start } from '../sandbox/process.js';
import { proxyVariables, type Workspace } from '../sandbox/workspace.js';

export interface Offered {
  endpoint: Endpoint;
  /** The loopback port or the socket behind it. */
  address: number | string;
  close(): Promise<void>;
}

export const BRIDGE: string = builtFile('bridge.cjs');

/** Puts the proxy where an app can reach it, over the transport that the app would use for the server itself. */
export async function offerServer(
  proxy: ProxyOptions,
  kind: Endpoint['kind'],
  workspace: Workspace,
  node: string = process.execPath,
): Promise<Offered> {
  if (kind === 'stdio') {
    const socket = workspace.socket(randomUUID().slice(0, 8));
    return {
      endpoint: { kind, command: node, args: [BRIDGE, socket] },
      address: socket,
      close: await serveSocket(proxy, socket),
    };
  }
  const { url, sseUrl, close } = await serveHttp(proxy, { prefix: `/${randomUUID()}` });
  return { endpoint: { kind, url: kind === 'sse' ? sseUrl : url }, address: Number(new URL(url).port), close };
}

/** Starts an app, on a pipe if it takes its prompt there. */
export function startWith(input: string | undefined, begin: (piped: boolean) => Running): Running {
  if (input === undefined) return begin(false);
  const running = begin(true);
  running.stdin.end(input);
  // Nobody reads its output, and a full pipe would stall it.
  running.stdout.resume();
  return running;
}

/** The gateway is also the app's web proxy, and refuses all: no update, no telemetry, no remote setting. */
export function launch({ harness, words, path }: AppCopy, workspace: Workspace, setup: Omit<Setup, 'home'>): Running {
  const { files, env, args, input } = harness.launch({ ...setup, home: workspace.home });
  workspace.writeHome(files);
  return startWith(input, (piped) =>
    start([...words, ...args], {
      piped,
      cwd: workspace.work,
      env: { ...workspace.env, ...proxyVariables(setup.gateway.url), PATH: path, ...env },
    }),
  );
}
