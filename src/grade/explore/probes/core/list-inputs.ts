import { arrayOr, stringOr, textOf } from '../../../../base/json.js';
import { nearestNumber } from '../../../../base/schema/sample.js';
import { sentencesOf, stemsOf } from '../../../../base/words.js';
import { CONDITIONAL, ENDS_OF_A_FILE, STRICTLY_CONDITIONAL } from '../../../../lexicon/inputs.js';
import type { Tool } from '../../../../mcp/protocol/tool.js';
import { type InputModel, inputsFor, inputsOf } from '../../../infer/model/inputs.js';
import { valueIn } from '../../../infer/model/values.js';
import { namesInput } from '../../../infer/replies/error-words.js';
import { type Arguments, vary } from '../../arguments/variations.js';
import type { ProbeSettings } from './settings.js';

/** Enough to see past a default page, and little enough to cost nothing. */
export const MANY = 100;

/** The inputs that say how many records to return. */
export function limitInputs(tool: Tool, { bounds = [] }: ProbeSettings): InputModel[] {
  const declared = bounds.filter((bound) => bound.tool === tool.name).map(({ input }) => input);
  return declared.length > 0
    ? inputsOf(tool).filter(({ slot }) => declared.includes(slot.name))
    : inputsFor(tool, 'limit');
}

/** The arguments with no limit and no page. */
export function fromTheStart(tool: Tool, base: Arguments, settings: ProbeSettings): Arguments {
  return [...limitInputs(tool, settings), ...inputsFor(tool, 'cursor')]
    .filter(({ required, slot }) => !required && valueIn(base.arguments, slot) !== undefined)
    .reduce((draft, input) => vary(tool, draft, input, undefined, 'invented'), base);
}

/** The same, asking for as many records as is reasonable. */
export function askingForAll(tool: Tool, base: Arguments, settings: ProbeSettings): Arguments {
  const limit = limitInputs(tool, settings).find(({ slot }) => !ENDS_OF_A_FILE.test(slot.name));
  const start = fromTheStart(tool, base, settings);
  return limit ? vary(tool, start, limit, nearestNumber(limit.slot, MANY), 'schema') : start;
}

export const descriptionOf = ({ slot }: InputModel): string => stringOr(slot.schema.description, '');
export const wordsOfInput = ({ slot }: InputModel): string => stemsOf(slot.name).join(' ');

/** Whether its definition ties an input to another one, so that it may rightly do nothing by itself. */
export function isConditional(tool: Tool, input: InputModel): boolean {
  const mentions = sentencesOf(tool.description).filter((sentence) => namesInput(sentence, input.slot.name));
  const others = inputsOf(tool)
    .filter((other) => other !== input)
    .flatMap(({ slot }) => [slot.name, ...(input.required ? [] : arrayOr(slot.schema.enum).map(textOf))]);
  const tiesIt = (words: RegExp) => (sentence: string) => {
    const condition = sentence.slice(Math.max(sentence.search(words), 0));
    return words.test(condition) && others.some((other) => other.length > 1 && namesInput(condition, other));
  };
  return sentencesOf(descriptionOf(input)).some(tiesIt(CONDITIONAL)) || mentions.some(tiesIt(STRICTLY_CONDITIONAL));
}
