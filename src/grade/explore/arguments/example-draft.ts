import type { JsonObject } from '../../../base/json.js';
import { fit } from '../../../base/schema/fit.js';
import type { Tool } from '../../../mcp/protocol/tool.js';
import { inputsOf } from '../../infer/model/inputs.js';
import { valueIn } from '../../infer/model/values.js';
import type { ReadDraft } from './read-draft.js';

/** The arguments of a step in the user's tests, as a draft that others can be varied from. */
export function exampleDraft(tool: Tool, args: JsonObject): ReadDraft {
  const sent = inputsOf(tool).filter(({ slot }) => valueIn(args, slot) !== undefined);
  return {
    arguments: args,
    inputs: sent.map(({ slot, role }) => ({ path: slot.path, role, origin: 'tested' })),
    valid: fit(tool.inputSchema, args).verdict === 'fits',
    waitMs: 0,
    chosen: new Map(sent.map(({ slot }) => [slot.path, { value: valueIn(args, slot), origin: 'tested' }])),
    isLongShot: false,
    counts: new Map(),
  };
}
