import { digestOf } from '../../base/digest.js';
import { UsageError } from '../../base/errors.js';
import type { Connection } from '../../mcp/client/connection.js';
import { applyOverrides, isForAnother, serverNameOf } from '../../mcp/overlay/apply.js';
import type { Overlay } from '../../mcp/overlay/overlay.js';
import type { AppliedOverrides, ChosenOverrides } from '../../mcp/overlay/types.js';
import type { Listing } from '../../mcp/protocol/types.js';
import { withoutCalls } from '../evidence/builders.js';
import type { Evidence } from '../evidence/types.js';
import { ServedNames } from './served-names.js';

function requireOwn(listing: Listing, { overrides }: ChosenOverrides): void {
  if (isForAnother(overrides, listing))
    throw new UsageError(
      `The overrides are for ${overrides.server}, and this server is ${serverNameOf(listing)}.`,
      'Name the file of its own with --overrides.',
    );
}

/** Saved evidence as it would be served. Its calls were made without the overrides, so they are left out. */
export function withOverrides(saved: Evidence, chosen: ChosenOverrides): Evidence {
  const original = saved.overrides?.original ?? saved.listing;
  requireOwn(original, chosen);
  const { listing, stale } = applyOverrides(original, chosen.overrides);
  const { version, overrides } = chosen;
  const source = {
    ...saved.source,
    words: [...saved.source.words.filter((word) => word !== `--${saved.overrides?.version}`), `--${version}`],
  };
  return {
    ...withoutCalls(saved),
    source,
    listing,
    protocol: null,
    overrides: { version, digest: digestOf(overrides), stale, original },
  };
}

/** What a connection's overlay did to the listing that has just been read through it. */
export function appliedOn(
  { interceptor, secrets }: Connection,
  listing: Listing,
  chosen: ChosenOverrides,
): AppliedOverrides {
  requireOwn(listing, chosen);
  const {
    original: { instructions, tools },
    served,
  } = interceptor as Overlay;
  const { version, overrides } = chosen;
  return {
    version,
    digest: digestOf(overrides),
    stale: served?.stale ?? [],
    original: secrets.maskDefinitions({ ...listing, instructions, tools }),
  };
}

export const servedNamesOf = ({ original }: AppliedOverrides, { overrides }: ChosenOverrides): ServedNames =>
  new ServedNames(original, applyOverrides(original, overrides));
