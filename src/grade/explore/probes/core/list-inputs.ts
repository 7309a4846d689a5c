import { type JsonObject, stringOr } from '../../../../base/json.js';
import { type InputSlot, nearestNumber } from '../../../../base/schema/sample.js';
import { anyOf } from '../../../../base/text.js';
import { stemsOf } from '../../../../base/words.js';
import { topInputs } from '../../../../mcp/effects/roles.js';
import { subjectOf } from '../../../../mcp/effects/verbs.js';
import type { Tool } from '../../../../mcp/protocol/tool.js';
import { withoutInputs } from './probe.js';
import type { ProbeSettings } from './settings.js';

/** Enough to see past a default page, and little enough to cost nothing. */
const MANY = 100;
const COUNTS = anyOf(
  /^(limit|count|head|tail|first|last|top|n|k|take|max|top [nk]|(page|batch) size|per page)$/,
  /^((max|num|limit) (result|item|row|record|entry|count|hit|line)|result (count|limit))$/,
);

/** A hint, or a count for each group, does not bound the reply. */
const NO_PROMISE =
  /\b(hint|approximate(ly)?|roughly)\b|\b(per|for each|from each) (?!page|request|call|response|batch|query|search)\w/i;

/** The inputs that say how many records to return. `max_price` and `max_tokens` do not. */
export function limitInputs(tool: Tool, { bounds = [] }: ProbeSettings): InputSlot[] {
  const declared = bounds.filter((bound) => bound.tool === tool.name).map(({ input }) => input);
  const counts = ({ name, type, schema }: InputSlot): boolean => {
    if (NO_PROMISE.test(stringOr(schema.description, ''))) return false;
    const words = stemsOf(name).join(' ');
    return /number|integer/.test(type) && (COUNTS.test(words) || words === `max ${subjectOf(tool)}`);
  };
  return topInputs(tool)
    .map(({ slot }) => slot)
    .filter((slot) => (declared.length > 0 ? declared.includes(slot.name) : counts(slot)));
}

export function pagingInput(tool: Tool): InputSlot | undefined {
  const isPaging = ({ name, type }: InputSlot): boolean =>
    /^(offset|skip|start index|page( (number|index|idx))?|(next |start )?cursor|(page|next|continuation|next page) token)$/.test(
      stemsOf(name).join(' '),
    ) && type !== 'boolean';
  return topInputs(tool)
    .map(({ slot }) => slot)
    .find(isPaging);
}

/** The arguments with no limit and no page. */
export function fromTheStart(tool: Tool, args: JsonObject, settings: ProbeSettings): JsonObject {
  const optional = [...limitInputs(tool, settings), pagingInput(tool)].flatMap((slot) => slot?.name ?? []);
  return withoutInputs(
    args,
    optional.filter((name) => !tool.fields.some((field) => field.name === name && field.required)),
  );
}

/** The same, asking for as many records as is reasonable. */
export function askingForAll(tool: Tool, args: JsonObject, settings: ProbeSettings): JsonObject {
  const limit = limitInputs(tool, settings).find(({ name }) => !/^(head|tail)$/.test(name));
  return { ...fromTheStart(tool, args, settings), ...(limit ? { [limit.name]: nearestNumber(limit, MANY) } : {}) };
}
