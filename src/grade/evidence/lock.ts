import * as z from 'zod';
import { checkedStored, json } from '../../base/checked.js';
import type { Json } from '../../base/json.js';
import type { Listing } from '../../mcp/protocol/types.js';

/** The part of a lock that is read back. The rest follows from it, and `pin` adds that. */
export const lockedListingSchema = z.object({
  serverInfo: z.object({ name: json }).nullable().default(null),
  instructions: z.string().nullable().default(null),
  tools: z.array(z.object({ definition: json })),
  /** A lock of release 0.1 has none of these, and no change in them is reported against it. */
  resources: z.array(json).optional(),
  resourceTemplates: z.array(json).optional(),
  prompts: z.array(json).optional(),
});

export function listingInLock(data: Json, path: string): Listing {
  const { tools, ...greeting } = checkedStored(
    lockedListingSchema,
    data,
    path,
    'Restore it, or write it again with pin.',
  );
  return { protocolVersion: null, capabilities: null, ...greeting, tools: tools.map(({ definition }) => definition) };
}
