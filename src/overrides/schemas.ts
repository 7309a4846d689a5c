import * as z from 'zod';
import { format, keyed, text } from '../base/checked.js';
import { chainSchema, overridesSchema, toolEditSchema } from '../mcp/overlay/types.js';

export const changesSchema = keyed({
  $schema: text.optional(),
  format,
  instructions: text.nullable().optional(),
  tools: z.record(z.string(), toolEditSchema.nullable()).optional(),
  chains: z.record(z.string(), chainSchema.nullable()).optional(),
});
/** What `fix --apply` reads. It is like `Edits`, where `null` takes an earlier edit back. */
export type Changes = z.infer<typeof changesSchema>;

const version = keyed({
  number: z.int(),
  at: z.string(),
  rolledBack: z.boolean().optional(),
  overrides: overridesSchema,
});
export type PublishedVersion = z.infer<typeof version>;

export const overridesFileSchema = keyed({
  $schema: text.optional(),
  format: z.literal(1),
  /** `null` when nothing is staged beyond what is published. */
  draft: overridesSchema.nullable(),
  /** The oldest first. The last that has not been rolled back is served. */
  published: z.array(version),
});
export type OverridesFile = z.infer<typeof overridesFileSchema>;
