import type { Secrets } from '../base/secrets/secrets.js';
import { loadEvidence } from '../grade/evidence/stored.js';
import type { Stale } from '../mcp/overlay/types.js';
import type { Upstream } from '../mcp/proxy/link.js';
import { liveUpstream, savedUpstream, withOverlay } from '../mcp/proxy/upstream.js';
import type { Target } from '../mcp/target/target.js';

/** The way to any target, with its overrides. */
export async function upstreamOf(
  target: Target,
  secrets: Secrets,
  timeoutSeconds: number,
  onStale?: (stale: Stale) => void,
): Promise<Upstream> {
  const own =
    target.kind === 'file'
      ? savedUpstream(await loadEvidence(target.path))
      : liveUpstream(target, secrets, timeoutSeconds);
  return withOverlay(own, target, secrets, onStale);
}
