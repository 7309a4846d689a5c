// Effects belong to calls: a tool that can write may have calls that only read.

import { type Json, type JsonObject, ownValue, textOf } from '../../base/json.js';
import { memoize } from '../../base/lists.js';
import type { InputSlot } from '../../base/schema/sample.js';
import { choicesOf } from '../../base/schema/shape.js';
import { stemsOf, wordsOf } from '../../base/words.js';
import { SWITCH_NAMES } from '../../lexicon/roles.js';
import { LOOKS_AT_A_PAGE } from '../../lexicon/sentences.js';
import * as words from '../../lexicon/statements.js';
import { READ_NOUNS } from '../../lexicon/verbs.js';
import type { Tool } from '../protocol/tool.js';
import { isReadable } from './language.js';
import { topInputs } from './roles.js';
import { billingInput, choiceActs, inputActs, namesOutput, sideEffectsOf } from './side-effects.js';
import { priceIn, statedEffects } from './stated-effects.js';
import { statementInputs } from './statement-inputs.js';
import { keptClassOf } from './tool-class.js';
import { actionOf, wordingOf } from './verbs.js';

export type Language = 'sql' | 'cypher' | 'pipeline';

/** The input that decides whether a call reads: by one of `choices`, or else by holding a statement that does. */
export interface ReadingForm {
  input: string;
  choices: Json[] | null;
  /** Set for a file to write, which the call must leave out. */
  isOmitted?: true;
}

/** The language of an input, if it is one that we can write. */
export function languageOf(tool: Tool, { name, path, type, schema }: InputSlot): Language | null {
  const text = `${name} ${textOf(schema.description ?? '')} ${tool.name} ${tool.description}`;
  if (name === 'pipeline' && type === 'array') return words.NAMES_PIPELINE.test(text) ? 'pipeline' : null;
  if (type !== 'string' || !statementInputs(tool).includes(path)) return null;
  return words.NAMES_CYPHER.test(text) ? 'cypher' : words.NAMES_SQL.test(text) ? 'sql' : null;
}

function onlyReads(choice: Json): boolean {
  const parts = wordsOf(textOf(choice));
  const actions = parts.flatMap((word) => actionOf(word) ?? []);
  if (actions.some((action) => action !== 'read') || parts.includes('and')) return false;
  const namesWhatIsRead = parts.length === 1 && READ_NOUNS.has(stemsOf(textOf(choice))[0] ?? '');
  return actionOf(parts[0] ?? '') === 'read' || (namesWhatIsRead && !words.MAY_BE_A_VERB.has(parts[0] ?? ''));
}

function switchOf(tool: Tool): ReadingForm | null {
  const switches = topInputs(tool)
    .filter(({ slot }) => SWITCH_NAMES.has(wordsOf(slot.name).at(-1) ?? ''))
    .map(({ slot }) => ({ input: slot.name, all: choicesOf(tool.inputSchema, slot.schema) }))
    .filter(({ all }) => all.some(choiceActs));
  const [only, other] = switches;
  if (!only || other || wordingOf(tool).all.some(({ action, plain }) => plain && action !== 'read')) return null;
  const choices = only.all.filter(onlyReads);
  const acting = only.all.filter((choice) => !onlyReads(choice)).flatMap((choice) => stemsOf(textOf(choice))[0] ?? []);
  // An effect that the description does not tie to another choice may come with every call.
  const isExplained = statedEffects(tool).every(({ sentence }) =>
    stemsOf(sentence).some((word) => acting.includes(word)),
  );
  return choices.length > 0 && isExplained ? { input: only.input, choices } : null;
}

function statementOf(tool: Tool): ReadingForm | null {
  const inputs = topInputs(tool);
  const [only, other] = inputs.filter(({ slot }) => languageOf(tool, slot));
  const { all, lead, nouns } = wordingOf(tool);
  const onlyRuns = [...all, ...(lead ? [lead] : [])].every(
    ({ action, word }) => action === 'read' || words.RUNS.has(word),
  );
  const isForWrites = words.NAMES_A_WRITE.test(tool.description) && !words.NAMES_A_READ.test(tool.description);
  const isExplained = statedEffects(tool).every(
    ({ action, sentence }) => action === 'execute' || (action !== 'send' && words.NAMES_A_WRITE.test(sentence)),
  );
  const doesMore =
    nouns.some((noun) => words.MORE_THAN_A_QUERY.has(noun)) ||
    inputs.some(({ slot }) => choicesOf(tool.inputSchema, slot.schema).some(choiceActs));
  return only && !other && onlyRuns && isExplained && !isForWrites && !doesMore
    ? { input: only.slot.name, choices: null }
    : null;
}

/** A tool that looks at a page is rightly marked as not read-only if it can also save what it sees. */
function outputOf(tool: Tool): ReadingForm | null {
  const output = topInputs(tool).find(({ slot, role, required }) => !required && role === 'path' && namesOutput(slot));
  const onlyLooks =
    LOOKS_AT_A_PAGE.test(tool.description) && sideEffectsOf(tool).length === 0 && !tool.hints.destructive;
  return output && onlyLooks ? { input: output.slot.name, choices: null, isOmitted: true } : null;
}

/** How a tool that is not a read can be called so that it only reads, or `null` if that is in any doubt. */
export const readingFormOf: (tool: Tool) => ReadingForm | null = memoize((tool: Tool) => {
  const isBarred = keptClassOf(tool) || tool.declared?.effect || priceIn(tool.description) || billingInput(tool);
  const form = isBarred ? null : (switchOf(tool) ?? statementOf(tool) ?? outputOf(tool));
  const actsByAnother = topInputs(tool).some(
    ({ slot, role, required }) =>
      slot.name !== form?.input &&
      ((required && role === 'code' && !slot.schema.enum && !languageOf(tool, slot)) ||
        (!form?.choices && slot.schema.default === true && inputActs(slot))),
  );
  return form && !actsByAnother && isReadable(tool) ? form : null;
});

/** Why a call to a tool that is not a read may do more than read, or `null` if it only reads. */
export async function whyCallMayAct(tool: Tool, args: JsonObject): Promise<string | null> {
  const form = readingFormOf(tool);
  if (!form) return 'no call to it is known to only read';
  const inputs = topInputs(tool);
  const stray = Object.keys(args).find((name) => !inputs.some(({ slot }) => slot.name === name));
  if (stray !== undefined) return 'it was sent an input that its schema lacks';
  if (form.choices && !form.choices.includes(ownValue(args, form.input) ?? null))
    return `only these values of ${form.input} read: ${form.choices.map(textOf).join(', ')}`;
  return whyArgumentsMayAct(tool, args, form.isOmitted ? undefined : form);
}

/** Why these arguments could make a call act, even one to a tool that reads. */
export async function whyArgumentsMayAct(tool: Tool, args: JsonObject, form?: ReadingForm): Promise<string | null> {
  for (const { slot, role } of topInputs(tool)) {
    const value = ownValue(args, slot.name);
    if (slot.name === form?.input ? !form.choices : value !== undefined && languageOf(tool, slot)) {
      const verdict = await (await import('./statement/index.js')).judgeStatement(value ?? null);
      if (verdict.effect === 'reads') continue;
      return `the statement in ${slot.name} ${verdict.effect === 'writes' ? 'writes' : 'cannot be shown to only read'}: ${verdict.reason}`;
    }
    const mayAct = inputActs(slot) || (role === 'path' && namesOutput(slot)) || (role === 'code' && !slot.schema.enum);
    const picksAction = SWITCH_NAMES.has(wordsOf(slot.name).at(-1) ?? '') && choiceActs(value);
    if (slot.name !== form?.input && value && value !== slot.schema.default && (mayAct || picksAction))
      return `its input ${slot.name} may change something`;
  }
  return null;
}
