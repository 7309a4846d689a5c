import * as z from 'zod';
import { json, jsonObject } from '../../base/checked.js';

export const listingSchema = z.object({
  protocolVersion: z.string().nullable(),
  serverInfo: json,
  capabilities: json,
  instructions: z.string().nullable(),
  /** Exactly as sent, broken entries included. */
  tools: z.array(json),
  /** Tools that only the server's own pages may call. No model sees them, so they are not among `tools`. */
  uiTools: z.array(json).optional(),
  /** Each of these is absent when it was not asked for, or could not be listed. */
  resources: z.array(json).optional(),
  resourceTemplates: z.array(json).optional(),
  prompts: z.array(json).optional(),
});
export type Listing = z.infer<typeof listingSchema>;

const httpFailure = z.object({
  status: z.number(),
  /** The seconds of its `Retry-After` header. */
  retryAfter: z.number().optional(),
});
export type HttpFailure = z.infer<typeof httpFailure>;

export const replySchema = z.discriminatedUnion('kind', [
  z.object({ kind: z.literal('result'), result: json }),
  z.object({ kind: z.literal('error'), error: json, ...httpFailure.partial().shape }),
  // An HTTP response that held no JSON-RPC reply.
  z.object({ kind: z.literal('http'), body: z.string(), ...httpFailure.shape }),
  // `progressing` is set when the server was still reporting progress.
  z.object({ kind: z.literal('timeout'), seconds: z.number(), progressing: z.boolean().optional() }),
  // The process exited, or the connection broke. `startError` is the system's code if it never started.
  z.object({
    kind: z.literal('closed'),
    detail: z.string(),
    stderr: z.array(z.string()),
    startError: z.string().optional(),
  }),
  // The message was past one of our limits, and was dropped. A `flood` is too many messages, not too large a one.
  z.object({ kind: z.literal('oversized'), detail: z.string(), flood: z.boolean().optional() }),
]);
export type Reply = z.infer<typeof replySchema>;

export const breachSchema = z.object({
  /** `unsafe` puts a secret at risk. `harmless` is against the specification, and no client is known to mind. */
  kind: z.enum(['notification-answered', 'notification-body', 'unsafe', 'task', 'harmless']),
  /** What the server did, as the rest of a sentence. */
  what: z.string(),
  seen: z.string(),
});
/** Something against the specification that was seen in passing. */
export type Breach = z.infer<typeof breachSchema>;

export const elicitSchema = z.union(
  [jsonObject, z.enum(['decline', 'cancel'])],
  'expected the answers, decline or cancel',
);
