import { loadEvidence } from '../evidence/stored.js';
import { toolsOf } from '../evidence/tool.js';
import type { Evidence, Listing } from '../evidence/types.js';
import { Connection } from '../mcp/connection.js';
import { listTools, relist, requireTools } from '../mcp/listing.js';
import type { FileTarget, ServerTarget, Target } from '../mcp/target.js';
import { addArguments, secretsOf, targetWords } from '../mcp/target-secrets.js';
import type { AppOptions } from './apps/index.js';
import type { CallOptions, CallPlan } from './call-plan.js';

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

export interface GatherOptions extends ConnectOptions {
  /** Whether and how to call the tools. Without it they are only listed. */
  calls?: CallOptions;
  /** Whether to show the server to agent apps, and to which. */
  apps?: AppOptions;
  /** A tool that the server must list. If it does not, the run ends before any call. */
  tool?: string;
  /** The flag that named it, for the message. */
  toolFlag?: string;
  /** Work to do while the server starts. It is finished before anything is timed. */
  whileStarting?: () => Promise<unknown>;
  /** Work to do on the listing while the server lists its tools again. */
  whileRelisting?: (listing: Listing) => Promise<unknown>;
  /** Work to do while the server exits. If nothing happens meanwhile, `gather` resolves to this very object. */
  whileClosing?: (evidence: Evidence) => Promise<unknown>;
}

/** Loaded late, so that a server is started first. */
const loadCalling = async (): Promise<typeof import('./call-plan.js') & typeof import('./calls.js')> => ({
  ...(await import('./call-plan.js')),
  ...(await import('./calls.js')),
});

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
      connection.interceptor = new (await import('../overrides/overlay.js')).Overlay(
        target.overrides.overrides,
        connection.secrets,
      );
    return await use(connection);
  } finally {
    await connection.abort();
  }
}

async function gatherSaved(target: FileTarget, { apps, tool, onProgress }: GatherOptions): Promise<Evidence> {
  const secrets = secretsOf(target);
  const saved = secrets.maskDefinitions(await loadEvidence(target.path));
  const evidence = target.overrides ? (await import('./overridden.js')).withOverrides(saved, target.overrides) : saved;
  const isSaved = evidence.apps !== null && !apps?.apps && !apps?.install;
  if (!apps || isSaved || evidence.listing.tools.length === 0) return evidence;
  if (tool !== undefined) requireTools('--show', [tool], toolsOf(evidence.listing));
  const { prepareApps, savedUpstream, viewApps } = await import('./apps/index.js');
  const source = {
    upstream: savedUpstream(evidence),
    secrets,
    timeoutSeconds: DEFAULT_TIMEOUT_SECONDS,
    calls: evidence.calls ?? [],
  };
  return { ...evidence, apps: await viewApps(await prepareApps(apps, onProgress), evidence, source, onProgress) };
}

/** Records what a server lists and answers. This is the only step that touches it. */
export async function gather(target: Target, options: GatherOptions = {}): Promise<Evidence> {
  if (target.kind === 'file') return gatherSaved(target, options);
  const { onProgress = () => {} } = options;
  // A mistyped app should not cost a run of the server.
  const viewing = options.apps && (await import('./apps/index.js'));
  const apps = await viewing?.prepareApps(options.apps ?? {}, onProgress);
  return withConnection(target, options, async (connection) => {
    const [greeting, calling] = await Promise.all([
      connection.open(),
      options.calls && loadCalling(),
      options.whileStarting?.(),
    ]);
    addArguments(connection.secrets, options.calls?.args ?? {});
    onProgress({ stage: 'listing' });
    if (calling) connection.watchTools();
    connection.toolsChanged = false;
    const listed = await listTools(connection);
    const listing = { ...greeting, tools: listed.tools };
    const overrides = target.overrides
      ? (await import('./overridden.js')).appliedOn(connection, listing, target.overrides)
      : null;
    if (options.tool !== undefined) requireTools(options.toolFlag ?? '--tool', [options.tool], toolsOf(listing));
    const makePlan = async (): Promise<CallPlan | undefined> =>
      listed.tools.length > 0
        ? calling?.planCalls(toolsOf(listing), options.calls ?? {}, connection.timeoutSeconds)
        : undefined;
    const [relistings, plan] = await Promise.all([
      relist(connection, listed),
      makePlan(),
      options.whileRelisting?.(listing),
    ]);
    const made = plan && (await calling?.makeCalls(connection, plan, (tool) => onProgress({ stage: 'calling', tool })));

    onProgress({ stage: 'closing' });
    const closing = connection.close(true);
    // The server's stdin closes only once this turn of the event loop is over.
    await new Promise(setImmediate);
    const { secrets } = connection;
    const protocolWith = (exitedOnClose: boolean | null): Evidence['protocol'] =>
      secrets.maskDefinitions({
        discover: connection.discover,
        pages: listed.pages,
        repeatedCursor: listed.repeatedCursor,
        relistings,
        strayOutput: connection.strayOutput.map((line) => secrets.mask(line).slice(0, 500)),
        malformed: [...connection.malformed],
        breakdowns: (made?.breakdowns ?? []).map(({ after, reply }) => ({ after, reply: secrets.maskReply(reply) })),
        exitedOnClose,
      });
    const calls = made?.calls.map((call) => ({
      ...call,
      arguments: secrets.maskAll(call.arguments),
      reply: secrets.maskReply(call.reply),
    }));
    const expected: Evidence = {
      format: 1,
      kind: 'evidence',
      source: { transport: connection.transport, words: targetWords(target, secrets), alias: target.alias ?? null },
      listing: secrets.maskDefinitions(
        made?.tools.some((tool, at) => tool !== listed.tools[at]) ? { ...listing, tools: made.tools } : listing,
      ),
      protocol: protocolWith(connection.transport === 'stdio' || null),
      calls: calls ?? (options.calls ? [] : null),
      skipped: secrets.maskDefinitions(made?.skipped ?? []),
      ...(plan && calling && { options: secrets.maskAll(calling.runOptionsOf(plan, options.timeout)) }),
      marker: made?.marker ?? null,
      probes: secrets.maskDefinitions(made?.probes ?? null),
      leftBehind: secrets.maskDefinitions(made?.leftBehind ?? []),
      apps: null,
      overrides,
    };
    const [exitedOnClose] = await Promise.all([closing, viewing ? null : options.whileClosing?.(expected)]);
    const protocol = protocolWith(exitedOnClose);
    const evidence =
      JSON.stringify(protocol) === JSON.stringify(expected.protocol) ? expected : { ...expected, protocol };
    if (!viewing || !apps || listed.tools.length === 0) return evidence;
    const { timeoutSeconds, endpoint } = connection;
    const reached =
      target.kind === 'url' && connection.transport === 'sse' ? { ...target, transport: 'sse' as const } : target;
    const upstream = await viewing.upstreamOf(reached, secrets, timeoutSeconds, { signedIn: endpoint });
    const source = { upstream, secrets, timeoutSeconds, calls: made?.calls ?? [] };
    return { ...evidence, apps: await viewing.viewApps(apps, evidence, source, onProgress) };
  });
}
