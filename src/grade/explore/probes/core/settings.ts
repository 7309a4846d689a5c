import * as z from 'zod';
import { keyed } from '../../../../base/checked.js';

const name = z.string().optional();

const pair = keyed({
  create: z.string(),
  /** The input of `create` that names the record. Without it, the key is found as usual. */
  key: name,
  read: z.string(),
  /** The input of `read` that takes the record's ID, or its key if the server assigns none. */
  readKey: name,
  update: name,
  updateKey: name,
  delete: name,
  deleteKey: name,
});
/** A writer with the tools that read, change and delete what it writes. */
export type DeclaredPair = z.infer<typeof pair>;

export const probeSettingsSchema = keyed(
  {
    pairs: z.array(pair).optional(),
    /** Inputs that limit how many records a tool returns. */
    bounds: z.array(keyed({ tool: z.string(), input: z.string() })).optional(),
  },
  'expected pairs or bounds; to run probes, pass --probes',
);
export type ProbeSettings = z.infer<typeof probeSettingsSchema>;
