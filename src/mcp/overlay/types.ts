import * as z from 'zod';
import { jsonObject, keyed, text } from '../../base/checked.js';
import { listingSchema } from '../protocol/types.js';

export const toolEditSchema = keyed({
  name: text.optional(),
  hidden: z.boolean().optional(),
  description: text.optional(),
  /** Tells the agent to ask its user before a call, and why. */
  approval: text.optional(),
  /** These two are JSON merge patches, in which `null` removes a key. */
  annotations: jsonObject.optional(),
  inputSchema: jsonObject.optional(),
  /** New names for top-level inputs, by the server's own. */
  inputs: z.record(z.string(), text).optional(),
});
export type ToolEdit = z.infer<typeof toolEditSchema>;

const step = keyed({
  /** By the server's own name, as are its arguments. */
  tool: z.string(),
  /** What later steps call its result. By default the tool's name. */
  as: z
    .string()
    .regex(/^(?!input$)[\w-]+$/, 'expected a plain name other than input')
    .optional(),
  /** `{{input.path}}` is an input of the chain. A step's result has `text`, `lines` and `data`. */
  arguments: jsonObject.optional(),
});
export type ChainStep = z.infer<typeof step>;

export const chainSchema = keyed({
  description: text,
  inputSchema: jsonObject.optional(),
  approval: text.optional(),
  steps: z.array(step).min(1).max(50),
});
/** Several tools, called in order and served as one. */
export type Chain = z.infer<typeof chainSchema>;

export const overridesSchema = keyed({
  /** The name that the server gives itself. */
  server: z.string().nullable(),
  instructions: text.optional(),
  /** By the server's own names. */
  tools: z.record(z.string(), toolEditSchema).optional(),
  chains: z.record(z.string(), chainSchema).optional(),
  /** Digests of what the edits were written for. */
  basis: keyed({ instructions: text.optional(), tools: z.record(z.string(), z.string()) }),
});
/** Edits to one server's listing. */
export type Overrides = z.infer<typeof overridesSchema>;
export type Edits = Omit<Overrides, 'server' | 'basis'>;

export const staleSchema = z.object({
  /** `null` for the instructions. */
  tool: z.string().nullable(),
  message: z.string(),
});
/** An override that was not applied, because the server changed under it. */
export type Stale = z.infer<typeof staleSchema>;

export const appliedSchema = z.object({
  version: z.enum(['draft', 'published']),
  digest: z.string(),
  stale: z.array(staleSchema),
  /** As the server itself gave it. */
  original: listingSchema,
});
export type AppliedOverrides = z.infer<typeof appliedSchema>;
export type Version = AppliedOverrides['version'];

export interface ChosenOverrides {
  version: Version;
  overrides: Overrides;
}
