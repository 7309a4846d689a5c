import * as z from 'zod';
import { APP_NAMES, EXPOSURES, FATES } from '../../agents/specs/apps.js';
import { json, jsonObject, problemSchema } from '../../base/checked.js';
import { replySchema } from '../../mcp/protocol/types.js';

export const fateSchema = z.enum(FATES);
export type Fate = z.infer<typeof fateSchema>;

const toolView = z.object({
  name: z.string(),
  /** As the server listed it to this app. */
  description: z.string(),
  inputSchema: jsonObject,
  /** `null` when the tool is lost. Behind code there is no schema, and the description holds a declaration. */
  seen: z.object({ name: z.string(), description: z.string(), schema: json }).nullable(),
});
export type ToolView = z.infer<typeof toolView>;

const callView = z.object({
  /** The position in `calls` of the call that this one repeats. */
  call: z.int(),
  /** `null` when the app did not send the call on. */
  reply: replySchema.nullable(),
  /** What the model was given for it. */
  got: z.object({ text: z.string(), media: z.int(), isError: z.boolean() }),
  /** Whether that text names a file which the app wrote. */
  namesFile: z.boolean(),
});
export type CallView = z.infer<typeof callView>;

const ranking = z.object({
  query: z.string(),
  /** From 1. `null` when it is not among the first 25. */
  rank: z.int().nullable(),
  /** Whether it is among as many results as the app shows by default. */
  isShown: z.boolean(),
  /** The first tools above it, the best first. The app's own have `own`. */
  above: z.array(z.object({ name: z.string(), own: z.boolean() })),
});
export type Ranking = z.infer<typeof ranking>;

const jobSearch = z.object({
  /** Its ID in a run, and its name. */
  id: z.string(),
  job: z.string(),
  tool: z.string(),
  byPrompt: ranking,
  byKeywords: ranking,
  /** The job's key words that the tool's definition lacks. */
  lacks: z.array(z.string()),
  /** Those that it has outside its description, and by which this app does not find it. */
  unread: z.array(z.string()),
});
/** Where an app's own search puts the tool that a job should begin with. */
export type JobSearch = z.infer<typeof jobSearch>;

export const appViewSchema = z.object({
  app: z.enum(APP_NAMES),
  version: z.string().nullable(),
  model: z.string().nullable(),
  /** Why the app could not be measured, or only in part. */
  problem: problemSchema.nullable(),
  /** `null` when no tool reached the model. */
  exposure: z.enum(EXPOSURES).nullable(),
  /** The exposure that the app has with its own API and model, where that is known. */
  usualExposure: z.enum(EXPOSURES).nullable(),
  upFrontTokens: z.number().nullable(),
  /** What the server answered, if it refused the app's handshake or its request for the tools. */
  refusal: z.string().nullable(),
  /** In characters: as sent, in the first request, and once the model has looked the server up. */
  instructions: z.object({ sent: z.number(), upFront: z.number(), onLookUp: z.number() }).nullable(),
  /** `null` when the run did not get so far. */
  tools: z.array(toolView).nullable(),
  calls: z.array(callView),
  /** Absent with no jobs, or for an app that has no search. `model` is the one that it offers its search to. */
  search: z.object({ model: z.string(), jobs: z.array(jobSearch) }).optional(),
});
/** What the proxy and the gateway saw of one app. It holds none of the app's own prompt. */
export type AppView = z.infer<typeof appViewSchema>;
