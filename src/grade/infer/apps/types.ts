import * as z from 'zod';
import { jsonObject } from '../../../base/checked.js';
import { appViewSchema, fateSchema } from '../../evidence/app-views.js';
import { purposeSchema } from '../../evidence/types.js';

const count = z.int().min(0);

const schemaChange = z.object({
  /** The input, such as `filters[].values`. Empty at the root. */
  path: z.string(),
  /** `input` stands for the input as a whole. */
  keyword: z.string(),
  change: z.enum(['removed', 'rewritten']),
  /** For a removed constraint, whether a description gives its value all the same. */
  stated: z.boolean(),
});
/** A part of an input schema that the model did not get as it was written. */
export type SchemaChange = z.infer<typeof schemaChange>;

const toolFate = z.object({
  name: z.string(),
  /** The name that the model sees. `null` when the tool is lost. */
  seenAs: z.string().nullable(),
  /** In characters. */
  description: z.object({ sent: count, kept: count, firstLoss: count.nullable() }).nullable(),
  schemaChanges: z.array(schemaChange),
});
export type ToolFate = z.infer<typeof toolFate>;

const delivery = z.object({
  fate: fateSchema,
  /** The half that the model got, or `null` for neither. With `either` the two are the same, and one copy arrived. */
  half: z.enum(['text', 'structured', 'both', 'either']).nullable(),
  /** Whether the reply had both text and structured content. */
  twoHalves: z.boolean(),
  /** Whether the app told the model of a file that holds the result. */
  saved: z.boolean(),
  /** A half that the model did not get, and that holds far more than the one it got. */
  withheld: z.enum(['text', 'structured']).nullable(),
  /** The types of the blocks, other than text, that did not arrive. */
  dropped: z.array(z.string()),
  /** Of the half that arrived, or else of the larger. */
  sentChars: count,
  keptChars: count,
});
export type Delivery = z.infer<typeof delivery>;
export type Half = NonNullable<Delivery['half']>;

const replayed = z.object({ tool: z.string(), purpose: purposeSchema, arguments: jsonObject, valid: z.boolean() });

const resultFate = replayed.extend({
  ...delivery.shape,
  /** The start of what the model got, when that was none of the result. */
  instead: z.string().nullable(),
});
export type ResultFate = z.infer<typeof resultFate>;

export const appResultSchema = appViewSchema.omit({ tools: true, calls: true }).extend({
  tools: z.array(toolFate).nullable(),
  results: z.array(resultFate),
  /** Calls that the app answered itself, and never sent to the server. */
  stopped: z.array(replayed.extend({ answer: z.string() })),
});
/** What one app gave its model. Whatever was not measured is `null`. */
export type AppResult = z.infer<typeof appResultSchema>;
