import * as z from 'zod';
import { json } from '../../base/checked.js';
import { fateSchema } from '../../grade/evidence/app-views.js';

const text = z.string();
const count = z.int().min(0);

const usage = z.object({
  /** Cached tokens included. */
  inputTokens: count,
  outputTokens: count,
  /** In US dollars. `null` for a model whose price is not known. */
  cost: z.number().nullable(),
});
export type Usage = z.infer<typeof usage>;

const outcome = z.enum(['pass', 'fail', 'setup', 'moved']);
/** `setup`: the agent had no fair try. `moved`: the ground truth changed under it. Neither counts toward a rate. */
export type Outcome = z.infer<typeof outcome>;

const toolEvent = z.object({
  type: z.literal('tool'),
  toolCallId: text,
  /** `mcp__server__tool` on every harness, or the name of one of the app's own tools. */
  tool: text,
  input: json,
  output: text,
  ok: z.boolean(),
  durationMs: z.number().nullable(),
  /** `null` for one of the app's own tools. */
  mcp: z.object({ server: text, tool: text }).nullable(),
  /** The server, the app, or the proxy in one of these modes. */
  answeredBy: z.enum(['server', 'app', 'read-only', 'dry', 'mock']),
  /** What the model got of the result. `null` when that was not seen, or a script chose what to print. */
  fate: fateSchema.nullable(),
});
export type ToolEvent = z.infer<typeof toolEvent>;

const happening = z.discriminatedUnion('type', [
  toolEvent,
  z.object({ type: z.enum(['user', 'reply', 'log']), text }),
  z.object({ type: z.literal('model'), model: text, text, usage: usage.nullable() }),
  z.object({ type: z.literal('egress'), host: text, refused: z.literal(true) }),
  z.object({ type: z.literal('judge'), question: text, pass: z.boolean(), reason: text }),
  z.object({ type: z.literal('truth'), when: z.enum(['before', 'after']), values: z.array(text) }),
  z.object({ type: z.literal('verdict'), outcome, reason: text.nullable() }),
]);
export type Happening = z.infer<typeof happening>;

export const eventSchema = z.object({ turn: z.number(), ts: text, atMs: z.number() }).and(happening);
/** One line of a transcript. */
export type TranscriptEvent = z.infer<typeof eventSchema>;

const behaviour = z.object({
  discovered: z.boolean().nullable(),
  rightFirstCall: z.boolean().nullable(),
  /** The tools that were called twice with the same arguments. */
  repeatedTools: z.array(text).nullable(),
  /** The tools with a result that the app refused, cut, spilled or emptied. */
  unusableResults: z.array(text).nullable(),
  firstTool: text.nullable(),
  /** The tool that should have been first. */
  intendedTool: text.optional(),
  refusedWrites: count,
  /** By the egress policy. */
  refusedHosts: z.array(text),
});
/** Each is `null` where it does not apply or was not seen. */
export type Behaviour = z.infer<typeof behaviour>;

export const attemptSchema = z.object({
  format: z.literal(1),
  id: text.regex(/^[\w-]+$/),
  eval: text,
  harness: text,
  environment: text,
  repeat: count,
  version: text.nullable(),
  model: text.nullable(),
  /** The runner's own verdict, which a review leaves as it is. */
  outcome,
  reason: text.nullable(),
  startedAt: text,
  milliseconds: z.number(),
  behaviour,
  usage: usage.nullable(),
  /** For a model with no app: its first request, less the job's own prompt. */
  upFrontTokens: count.optional(),
  /** Absent when no judge was asked. */
  judgeUsage: usage.nullable().optional(),
  /** Why a local model seems to have read only a part of a prompt. */
  cutPrompt: text.optional(),
  /** The first step of the job's teardown that failed. */
  teardownFailure: text.optional(),
});
/** One try of one eval in one cell. */
export type Attempt = z.infer<typeof attemptSchema>;

const review = z.object({ outcome: z.enum(['pass', 'fail']), reason: text, at: text });
export type Review = z.infer<typeof review>;
export const reviewsSchema = z.object({ format: z.literal(1), reviews: z.array(review) });
