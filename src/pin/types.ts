import * as z from 'zod';
import { lockedListingSchema } from '../grade/evidence/lock.js';

const capability = z.enum(['read', 'write', 'delete', 'network', 'exec']);
export type Capability = z.infer<typeof capability>;

const lockedTool = lockedListingSchema.shape.tools.element.extend({
  name: z.string(),
  /** Of the definition, whatever the order of its keys. */
  hash: z.string(),
  /** What the tool can do by its own definition, each with the reason. */
  capabilities: z.partialRecord(capability, z.string()),
});
export type LockedTool = z.infer<typeof lockedTool>;
export type Capabilities = LockedTool['capabilities'];

export const lockSchema = lockedListingSchema.extend({
  format: z.literal(1),
  kind: z.literal('lock'),
  tools: z.array(lockedTool),
});
/** What a release serves. It holds no version and no date, so it changes only when the listing does. */
export type Lock = z.infer<typeof lockSchema>;

export interface Change {
  /** `null` for the instructions, a resource or a prompt. */
  tool: string | null;
  subject?: { kind: 'resource' | 'prompt'; name: string };
  kind:
    | 'added'
    | 'removed'
    | 'renamed'
    | 'input'
    | 'output'
    | 'capability'
    | 'annotation'
    | 'description'
    | 'instructions'
    | 'other';
  /** Whether a caller that worked before may now fail. */
  breaking: boolean;
  message: string;
}
