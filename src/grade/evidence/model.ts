import * as z from 'zod';
import { keyed } from '../../base/checked.js';

const inputUse = z.enum([
  /** Names what holds the records, such as a database or a table. */
  'scope',
  /** Names one record. */
  'key',
  'filter',
  /** Free text to look for. */
  'search',
  'limit',
  /** A cursor, an offset or a page number. */
  'cursor',
  'sort',
  'statement',
  /** Picks the operation. */
  'switch',
  'flag',
  /** Names a file to write. */
  'output',
  'other',
]);
export type InputUse = z.infer<typeof inputUse>;

export const toolSettingsSchema = keyed({
  effect: z.enum(['read', 'write', 'risky']).optional(),
  /** The kind of record that it is about, such as `ticket`. */
  subject: z.string().optional(),
  /** By the name of an input, what that input is for. */
  inputs: z.record(z.string(), inputUse).optional(),
});
/** What a user says of a tool, in place of what would be inferred. */
export type ToolSettings = z.infer<typeof toolSettingsSchema>;

const confidence = z.enum(['high', 'medium', 'low']);
export type Confidence = z.infer<typeof confidence>;

export const toolModelSchema = z.object({
  name: z.string(),
  effect: z.enum(['read', 'write', 'risky', 'unknown']),
  reason: z.string(),
  confidence,
  /** For a tool that is not a read, which of its calls are. */
  readsWhen: z.string().nullable(),
  subject: z.string().nullable(),
  inputs: z.array(
    z.object({
      path: z.string(),
      use: inputUse,
      /** For a scope or a key, the kind of thing that it names. */
      of: z.string().nullable(),
      reason: z.string(),
      confidence,
    }),
  ),
  /** The kinds of thing whose names or IDs it returns. Before any call, that is a guess from its name. */
  produces: z.array(z.string()),
  declared: toolSettingsSchema.optional(),
});
/** What is inferred about a tool. */
export type ToolModel = z.infer<typeof toolModelSchema>;
