import * as z from 'zod';
import { APP_NAMES, EXPOSURES } from '../../agents/specs/apps.js';
import { UsageError } from '../../base/errors.js';
import { requireFormat } from '../../base/files.js';
import { isObject, type Json, type JsonObject } from '../../base/json.js';
import { INPUT_ROLES } from '../../mcp/effects/roles.js';
import { VERSIONS } from '../../mcp/overlay/types.js';
import type { Reply } from '../../mcp/protocol/types.js';
import { CALL_PURPOSES, type Evidence, ORIGINS, PROBE_NAMES } from './types.js';

const json = z.custom<Json>((value) => value !== undefined);
const strings = z.array(z.string());
const retryAfter = z.number().optional();

export const replySchema: z.ZodType<Reply> = z.discriminatedUnion('kind', [
  z.object({ kind: z.literal('result'), result: json }),
  z.object({ kind: z.literal('error'), error: json, status: z.number().optional(), retryAfter }),
  z.object({ kind: z.literal('http'), status: z.number(), body: z.string(), retryAfter }),
  z.object({ kind: z.literal('timeout'), seconds: z.number(), progressing: z.boolean().optional() }),
  z.object({ kind: z.literal('closed'), detail: z.string(), stderr: strings }),
  z.object({ kind: z.literal('oversized'), detail: z.string(), flood: z.boolean().optional() }),
]);

const call = z.object({
  tool: z.string(),
  purpose: z.enum(CALL_PURPOSES),
  arguments: z.custom<JsonObject>(isObject),
  valid: z.boolean(),
  inputs: z.array(
    z.object({ path: z.string(), origin: z.enum(ORIGINS), role: z.enum(INPUT_ROLES), from: z.string().optional() }),
  ),
  varied: z.string().nullable(),
  reply: replySchema,
  milliseconds: z.number(),
  leaks: z.array(z.object({ label: z.string(), given: z.boolean(), certain: z.boolean().optional() })),
  reproduced: z.boolean().optional(),
  asked: z.string().optional(),
});

/** What an app's view and its part of the report have in common. */
export const appSummarySchema = z.object({
  app: z.enum(APP_NAMES),
  version: z.string().nullable(),
  model: z.string().nullable(),
  problem: z.object({ message: z.string(), cure: z.string(), stderr: strings }).nullable(),
  exposure: z.enum(EXPOSURES).nullable(),
  usualExposure: z.enum(EXPOSURES).nullable(),
  upFrontTokens: z.number().nullable(),
  refusal: z.string().nullable(),
  instructions: z.object({ sent: z.number(), upFront: z.number(), onLookUp: z.number() }).nullable(),
});

const seenTool = z.object({ name: z.string(), description: z.string(), schema: json });
const appView = appSummarySchema.extend({
  tools: z
    .array(
      z.object({
        name: z.string(),
        description: z.string(),
        inputSchema: z.custom<JsonObject>(isObject),
        seen: seenTool.nullable(),
      }),
    )
    .nullable(),
  calls: z.array(
    z.object({
      call: z.int(),
      reply: replySchema.nullable(),
      got: z.object({ text: z.string(), media: z.int(), isError: z.boolean() }),
      namesFile: z.boolean(),
    }),
  ),
});

const listing = z.object({
  protocolVersion: z.string().nullable(),
  serverInfo: json,
  capabilities: json,
  instructions: z.string().nullable(),
  tools: z.array(json),
});
export const staleSchema = z.array(z.object({ tool: z.string().nullable(), message: z.string() }));

const evidenceSchema: z.ZodType<Evidence> = z.object({
  format: z.literal(1),
  kind: z.literal('evidence'),
  source: z.object({
    transport: z.enum(['stdio', 'http', 'sse', 'file']),
    words: strings,
    alias: z.string().nullable(),
  }),
  listing,
  overrides: z
    .object({ version: z.enum(VERSIONS), digest: z.string(), stale: staleSchema, original: listing })
    .nullable()
    .default(null),
  protocol: z
    .object({
      discover: z.enum(['answered', 'refused', 'silent', 'exited', 'not-asked']),
      pages: z.number(),
      repeatedCursor: z.string().nullable(),
      relistings: z.array(strings),
      strayOutput: strings,
      malformed: z.array(z.object({ method: z.string(), fault: z.string() })),
      breakdowns: z.array(z.object({ after: z.string(), reply: replySchema })),
      exitedOnClose: z.boolean().nullable(),
    })
    .nullable(),
  calls: z.array(call).nullable(),
  skipped: z.array(
    z.object({ tool: z.string(), reason: z.string(), flag: z.string().nullable(), held: z.boolean().optional() }),
  ),
  options: z
    .object({
      args: z.custom<JsonObject>(isObject),
      argsFile: z.string().optional(),
      allowWrites: z.boolean(),
      allow: strings,
      skip: strings,
      probes: z.boolean(),
      seed: z.number().nullable(),
      timeout: z.number().nullable(),
    })
    .optional(),
  marker: z.string().nullable(),
  probes: z
    .array(
      z.object({
        probe: z.enum(PROBE_NAMES),
        tool: z.string(),
        verdict: z.enum(['pass', 'fail', 'unknown']),
        confidence: z.enum(['high', 'medium', 'low']),
        message: z.string(),
        rule: z.string().nullable(),
        settle: z.string().nullable(),
        calls: z.array(z.int()),
      }),
    )
    .nullable()
    .default(null),
  leftBehind: z.array(z.object({ tool: z.string(), key: z.string() })).default([]),
  apps: z.array(appView).nullable().default(null),
});

export function checkEvidence(data: JsonObject, path: string): Evidence {
  requireFormat(data.format, path);
  const parsed = evidenceSchema.safeParse(data);
  if (parsed.success) return parsed.data;
  const [issue] = parsed.error.issues;
  throw new UsageError(
    `${path} is damaged at ${issue?.path.join('.')}: ${issue?.message}.`,
    'Save it again with --save.',
  );
}
