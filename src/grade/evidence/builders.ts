import { byAudience } from '../../mcp/protocol/extensions.js';
import type { Listing } from '../../mcp/protocol/types.js';
import type { Evidence } from './types.js';

/** The evidence without anything that calling the tools added. */
export function withoutCalls(
  evidence: Pick<Evidence, 'format' | 'kind' | 'source' | 'listing' | 'protocol' | 'overrides'>,
): Evidence {
  return {
    ...evidence,
    calls: null,
    skipped: [],
    options: undefined,
    model: undefined,
    tests: undefined,
    serverChecks: undefined,
    signIn: undefined,
    stopped: undefined,
    marker: null,
    probes: null,
    leftBehind: [],
    apps: null,
  };
}

/** A listing with no server behind it. `words` name it on a command line. */
export function evidenceOfListing(listing: Listing, words: string[]): Evidence {
  const source = { transport: 'file' as const, words, alias: null };
  return withoutCalls({
    format: 1,
    kind: 'evidence',
    source,
    listing: { ...listing, ...byAudience(listing.tools) },
    protocol: null,
    overrides: null,
  });
}
