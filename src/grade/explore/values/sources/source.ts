import type { JsonObject } from '../../../../base/json.js';
import type { Tool } from '../../../../mcp/protocol/tool.js';
import type { InputModel } from '../../../infer/model/inputs.js';
import type { Candidate, Knowledge } from '../knowledge.js';

/** An input of a read that needs a value. */
export interface Need {
  tool: Tool;
  input: InputModel;
  /** Its own, or that of the list that it is an item of. */
  description: string;
  knowledge: Knowledge;
  /** The values that the call has so far and those that belong with them, by `contextKey`. */
  context: JsonObject;
  /** The errors that blamed this input. */
  errors: string[];
}

/** Gives the values that it has for an input, the best first. */
export type ValueSource = (need: Need) => Candidate[];

export const isComposite = ({ slot }: InputModel): boolean => slot.type === 'object' || slot.type === 'array';

/** Whether a value must name something that exists. */
export const mustExist = ({ role, slot, use }: InputModel): boolean =>
  use === 'scope' ||
  use === 'key' ||
  ['id', 'name', 'path'].includes(role) ||
  (role === 'other' && slot.type === 'string');
