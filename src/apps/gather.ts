import type { Evidence } from '../grade/evidence/types.js';
import { type GatherOptions, gather, visit } from '../grade/explore/gather.js';
import { DEFAULT_TIMEOUT_SECONDS, whileStarted } from '../mcp/client/connect.js';
import { requireTools } from '../mcp/protocol/require.js';
import { toolsOf } from '../mcp/protocol/tool.js';
import { liveUpstream, savedUpstream, withOverlay } from '../mcp/proxy/upstream.js';
import type { FileTarget, ServerTarget, Target } from '../mcp/target/target.js';
import { secretsOf } from '../mcp/target/target-secrets.js';
import { type AppOptions, prepareApps, viewApps } from './view-apps.js';

/** Gathers the evidence of a server, and adds what each app shows its model. */
export const gatherWithApps = (target: Target, options: GatherOptions, apps: AppOptions): Promise<Evidence> =>
  target.kind === 'file'
    ? fromFile(target, options, apps)
    : whileStarted(target, options, (running) => fromServer(running, options, apps));

async function fromFile(target: FileTarget, { tool, onProgress }: GatherOptions, apps: AppOptions): Promise<Evidence> {
  const evidence = await gather(target);
  const isSaved = evidence.apps !== null && !apps.apps && !apps.install;
  if (isSaved || evidence.listing.tools.length === 0) return evidence;
  if (tool !== undefined) requireTools('--show', [tool], toolsOf(evidence.listing));
  const source = {
    upstream: savedUpstream(evidence),
    secrets: secretsOf(target),
    timeoutSeconds: DEFAULT_TIMEOUT_SECONDS,
    // An excerpt would show an app a smaller result than the server's.
    calls: (evidence.calls ?? []).map((call) => (call.whole ? { ...call, purpose: 'probe' as const } : call)),
  };
  return {
    ...evidence,
    apps: await viewApps(await prepareApps(apps, onProgress), evidence, source, apps.jobs, onProgress),
  };
}

async function fromServer(target: ServerTarget, options: GatherOptions, apps: AppOptions): Promise<Evidence> {
  // A mistyped app should not cost a run of the server.
  const prepared = await prepareApps(apps, options.onProgress);
  const { evidence, connection, calls } = await visit(target, options);
  if (evidence.listing.tools.length === 0 || evidence.stopped) return evidence;
  const { secrets, timeoutSeconds, endpoint, transport } = connection;
  const reached = target.kind === 'url' && transport === 'sse' ? { ...target, transport } : target;
  const upstream = withOverlay(liveUpstream(reached, secrets, timeoutSeconds, endpoint), target, secrets);
  const source = { upstream, secrets, timeoutSeconds, calls };
  return { ...evidence, apps: await viewApps(prepared, evidence, source, apps.jobs, options.onProgress) };
}
