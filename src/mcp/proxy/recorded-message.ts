import * as z from 'zod';
import { json } from '../../base/checked.js';

export const recordedMessageSchema = z.object({
  format: z.literal(1),
  at: z.string(),
  /** The same for all messages of one client. */
  connection: z.string(),
  from: z.enum(['client', 'server', 'proxy']),
  /** A string for a line that was not JSON. */
  message: json,
});
/** One line of a recording. */
export type RecordedMessage = z.infer<typeof recordedMessageSchema>;
export type Sender = RecordedMessage['from'];
