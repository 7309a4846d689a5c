import { digestOf } from '../../base/digest.js';
import { memoize } from '../../base/lists.js';
import type { Listing } from './types.js';

/** Changes when a definition or the instructions do, and not with the order of the tools. */
export const listingDigest: (listing: Listing) => string = memoize(({ tools, instructions }: Listing) =>
  digestOf([tools.map(digestOf).sort(), instructions]),
);
