import * as z from 'zod';
import { checkedStored } from '../base/checked.js';
import type { Json } from '../base/json.js';

const schema = z.object({ ignored: z.record(z.string(), z.string()) });

export const checkIgnores = (data: Json, path: string): z.infer<typeof schema> =>
  checkedStored(schema, data, path, 'Its form is {"format": 1, "ignored": {"KEY": "reason"}}.');
