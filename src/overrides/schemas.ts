import * as z from 'zod';
import { format, jsonObject, keyed, text } from '../base/checked.js';
import type { Overrides } from '../mcp/overlay/types.js';
import type { Changes } from './stage.js';

const words = text.optional();

export const toolEditSchema = keyed({
  name: words,
  hidden: z.boolean().optional(),
  description: words,
  approval: words,
  annotations: jsonObject.optional(),
  inputSchema: jsonObject.optional(),
  inputs: z.record(z.string(), text).optional(),
});

const step = keyed({
  tool: z.string(),
  as: z
    .string()
    .regex(/^(?!input$)[\w-]+$/, 'expected a plain name other than input')
    .optional(),
  arguments: jsonObject.optional(),
});
const chain = keyed({
  description: text,
  inputSchema: jsonObject.optional(),
  approval: words,
  steps: z.array(step).min(1).max(50),
});

/** What `fix --apply` reads. */
export const changesSchema: z.ZodType<Changes> = keyed({
  $schema: words,
  format,
  instructions: text.nullable().optional(),
  tools: z.record(z.string(), toolEditSchema.nullable()).optional(),
  chains: z.record(z.string(), chain.nullable()).optional(),
});

const overrides = keyed({
  server: z.string().nullable(),
  instructions: words,
  tools: z.record(z.string(), toolEditSchema).optional(),
  chains: z.record(z.string(), chain).optional(),
  basis: keyed({ instructions: words, tools: z.record(z.string(), z.string()) }),
});

export const overridesFileSchema: z.ZodType<OverridesFile> = keyed({
  $schema: words,
  format: z.literal(1),
  draft: overrides.nullable(),
  published: z.array(keyed({ number: z.int(), at: z.string(), rolledBack: z.boolean().optional(), overrides })),
});

export interface OverridesFile {
  format: 1;
  /** `null` when nothing is staged beyond what is published. */
  draft: Overrides | null;
  /** The oldest first. The last that has not been rolled back is served. */
  published: PublishedVersion[];
}

export interface PublishedVersion {
  number: number;
  at: string;
  rolledBack?: boolean;
  overrides: Overrides;
}
