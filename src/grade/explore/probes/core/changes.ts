// The changes that a tool can be asked to make to a record of ours.
import { type Json, type JsonObject, objectOr } from '../../../../base/json.js';
import { stemsOf } from '../../../../base/words.js';
import { NEW_VALUE, OLD_VALUE } from '../../../../lexicon/writes.js';
import { inputNodes, type Tool } from '../../../../mcp/protocol/tool.js';
import { inputsFor, inputsOf } from '../../../infer/model/inputs.js';
import { type CreatedRecord, contentOf, type Sent } from '../../calls/created-record.js';
import type { View } from './read-back.js';
import { isColumn } from './record-arguments.js';
import { otherValue } from './settable.js';

/** One field, and how to have it changed. */
export interface Change {
  /** The input that takes the new value. */
  input: string;
  /** The name under which a record would show it. */
  field: string;
  /** The marked text that it replaces, if it does. */
  replaces?: Sent;
  /** The new value and the inputs to send, or `undefined` if the record as it stands allows none. */
  draw(view: View): { value: Json; fixed: JsonObject } | undefined;
}

const namesOf = (tool: Tool): string[] =>
  inputNodes(tool).flatMap(({ keyword, name }) => (keyword === 'properties' && name ? name : []));

export const inputLike = (tool: Tool, words: RegExp): string | undefined =>
  namesOf(tool).find((name) => words.test(stemsOf(name).join(' ')));

/** The updater's name for one of the creator's inputs: `text` may be `new_text` there. */
export function inputFor(tool: Tool, name: string): string | undefined {
  const bare = (text: string): string =>
    stemsOf(text)
      .filter((word) => word !== 'new')
      .join();
  return namesOf(tool).find((one) => bare(one) === bare(name));
}

function textChange(tool: Tool, made: CreatedRecord, sent: Sent, mark: () => string): Change | null {
  const [old, fresh] = [inputLike(tool, OLD_VALUE), inputLike(tool, NEW_VALUE)];
  const row = inputsFor(tool, 'other').find(
    ({ slot }) => slot.type === 'object' && Object.keys(objectOr(slot.schema.properties)).length === 0,
  );
  const own = inputFor(tool, sent.name);
  const wrap = (value: string): JsonObject | null => {
    if (isColumn(made, sent.name)) return row ? { [row.slot.name]: { [sent.name]: value } } : null;
    return own ? { [own]: value } : old && fresh ? { [old]: sent.value, [fresh]: value } : null;
  };
  const draw = (): ReturnType<Change['draw']> => {
    const value = mark() + (sent.value.includes('@') ? '@example.invalid' : '');
    return { value, fixed: wrap(value) ?? {} };
  };
  return (
    wrap('') && {
      input: own ?? (isColumn(made, sent.name) ? sent.name : (fresh ?? '')),
      field: sent.name,
      replaces: sent,
      draw,
    }
  );
}

/** A change for each field that the tool takes. Those of text come last, so that they can show the loss of the others. */
export function changesOf(tool: Tool, made: CreatedRecord, view: View, mark: () => string): Change[] {
  const shown = contentOf(made).filter(({ value }) => view.text.includes(value));
  const texts = shown.flatMap((sent) => textChange(tool, made, sent, mark) ?? []);
  const isTaken = (name: string): boolean =>
    texts.some(({ input }) => input === name) ||
    [...contentOf(made), made.key].some((sent) => sent?.name === name) ||
    OLD_VALUE.test(stemsOf(name).join(' '));
  const others = inputsOf(tool)
    .filter((input) => !isTaken(input.slot.name) && otherValue(input, view, () => '') !== undefined)
    .map((input): Change => {
      const { name } = input.slot;
      const draw: Change['draw'] = (now) =>
        [otherValue(input, now, mark)].flatMap((value) =>
          value === undefined ? [] : { value, fixed: { [name]: value } },
        )[0];
      return { input: name, field: name, draw };
    });
  return [...others, ...texts];
}
