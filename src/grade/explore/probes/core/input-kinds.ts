// Which probe each optional input of a read belongs to.

import { stemsOf } from '../../../../base/words.js';
import {
  BOUNDS_A_NUMBER,
  DESCRIBES_A_DATE,
  LOWER_BOUNDS,
  NEGATIONS,
  SETS_UP,
  TIME_WORDS,
  UPPER_BOUNDS,
} from '../../../../lexicon/inputs.js';
import { NAMES_A_TIME } from '../../../../lexicon/writes.js';
import { isListTool } from '../../../../mcp/effects/verbs.js';
import type { Tool } from '../../../../mcp/protocol/tool.js';
import { type InputModel, inputsFor } from '../../../infer/model/inputs.js';
import { variableInputs } from '../../arguments/variations.js';
import { descriptionOf, wordsOfInput } from './list-inputs.js';

export type InputKind = 'range' | 'conditions' | 'match' | 'other';

export const isTimeInput = (input: InputModel): boolean =>
  input.slot.type === 'string' &&
  (/^date/.test(String(input.slot.schema.format)) ||
    stemsOf(input.slot.name).some((word) => TIME_WORDS.has(word)) ||
    NAMES_A_TIME.test(wordsOfInput(input)) ||
    DESCRIBES_A_DATE.test(descriptionOf(input)));

/** Which end of a range an input sets, if it does. */
export function endOf({ slot }: InputModel): 'lower' | 'upper' | null {
  const words = stemsOf(slot.name);
  return words.some((word) => LOWER_BOUNDS.has(word))
    ? 'lower'
    : words.some((word) => UPPER_BOUNDS.has(word))
      ? 'upper'
      : null;
}

function kindOf(tool: Tool, input: InputModel): InputKind | null {
  const { slot, use, required, role } = input;
  if (['limit', 'cursor', 'sort', 'search', 'statement', 'output'].includes(use)) return null;
  // The other inputs of a tool that runs a statement serve that statement.
  if (SETS_UP.test(wordsOfInput(input)) || inputsFor(tool, 'statement').length > 0) return null;
  if (slot.type === 'object') return use === 'filter' ? 'conditions' : null;
  const isNumber = /number|integer/.test(slot.type) && role !== 'id';
  if (
    !required &&
    endOf(input) &&
    (isTimeInput(input) || (isNumber && use === 'filter' && BOUNDS_A_NUMBER.test(wordsOfInput(input))))
  )
    return 'range';
  const picks = use === 'filter' || use === 'scope' || (use === 'flag' && isListTool(tool));
  const isNegated = stemsOf(slot.name).some((word) => NEGATIONS.has(word));
  return picks && !isNegated && (isListTool(tool) || !required) ? 'match' : 'other';
}

export const inputsOfKind = (tool: Tool, kind: InputKind): InputModel[] =>
  variableInputs(tool).filter((input) => kindOf(tool, input) === kind);
